package org.jocl;

import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import cleat.internal.opencl.UserCode;

/** Building programs. Each function waits for the compiler, and then makes the callback itself. */
final class BuildCalls {
  private BuildCalls() {}

  static int clBuildProgram(
      Call call,
      cl_program program,
      int num_devices,
      cl_device_id[] device_list,
      String options,
      BuildProgramFunction pfn_notify,
      Object user_data) {
    int status =
        OpenCL.clBuildProgram(
            call.use(program, Kind.PROGRAM).address,
            num_devices,
            call.list(num_devices, device_list, Kind.DEVICE),
            call.text(options),
            0,
            0);
    return ended(status, program, pfn_notify, user_data);
  }

  static int clCompileProgram(
      Call call,
      cl_program program,
      int num_devices,
      cl_device_id[] device_list,
      String options,
      int num_input_headers,
      cl_program[] input_headers,
      String[] header_include_names,
      BuildProgramFunction pfn_notify,
      Object user_data) {
    int status =
        OpenCL.clCompileProgram(
            call.use(program, Kind.PROGRAM).address,
            num_devices,
            call.list(num_devices, device_list, Kind.DEVICE),
            call.text(options),
            num_input_headers,
            call.list(num_input_headers, input_headers, Kind.PROGRAM),
            header_include_names == null && num_input_headers == 0
                ? 0
                : ProgramCalls.texts(call, num_input_headers, header_include_names),
            0,
            0);
    return ended(status, program, pfn_notify, user_data);
  }

  static cl_program clLinkProgram(
      Call call,
      cl_context context,
      int num_devices,
      cl_device_id[] device_list,
      String options,
      int num_input_programs,
      cl_program[] input_programs,
      BuildProgramFunction pfn_notify,
      Object user_data) {
    long address =
        OpenCL.clLinkProgram(
            call.context(context),
            num_devices,
            call.list(num_devices, device_list, Kind.DEVICE),
            call.text(options),
            num_input_programs,
            call.list(num_input_programs, input_programs, Kind.PROGRAM),
            0,
            0,
            call.statusOut());
    if (address == 0) {
      throw Failure.of(call.status());
    }
    Resource linked = Resource.created(Kind.PROGRAM, address);
    cl_program program = new cl_program();
    program.bind(call.use(linked, CL_INVALID_PROGRAM));
    try {
      ended(call.status(), program, pfn_notify, user_data);
    } catch (Failure failure) {
      // A failed link may leave a program, for the sake of its log.
      if (Reports.isThrowing()) {
        linked.release();
        throw failure;
      }
    }
    return program;
  }

  private static int ended(
      int status, cl_program program, BuildProgramFunction notify, Object data) {
    boolean faulty =
        status == CL_BUILD_PROGRAM_FAILURE
            || status == CL_COMPILE_PROGRAM_FAILURE
            || status == CL_LINK_PROGRAM_FAILURE;
    if (notify != null && (status == CL_SUCCESS || faulty)) {
      UserCode.runGuarded(() -> notify.function(program, data));
    }
    if (faulty) {
      throw Failure.withLog(status, log(program.nativePointer));
    }
    return Failure.check(status);
  }

  private static String log(long program) {
    StringBuilder log = new StringBuilder();
    try {
      long[] devices = Queries.words(Shortcuts.PROGRAM, program, CL_PROGRAM_DEVICES);
      for (int i = 0; i < devices.length; i++) {
        log.append("Build log for device ").append(i).append(":\n");
        log.append(Queries.text(Shortcuts.BUILD, program, devices[i], CL_PROGRAM_BUILD_LOG))
            .append('\n');
      }
    } catch (Failure failure) {
      log.append("The driver withholds the log: ").append(failure.describe());
    }
    return log.toString();
  }
}

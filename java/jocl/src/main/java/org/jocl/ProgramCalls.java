package org.jocl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jocl.CL.*;

import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Making and describing programs. */
final class ProgramCalls {
  private ProgramCalls() {}

  static cl_program clCreateProgramWithSource(
      Call call, cl_context context, int count, String[] strings, long[] lengths) {
    long owner = call.context(context);
    long texts = texts(call, count, strings);
    long sizes = call.sizes(lengths, count, CL_INVALID_VALUE);
    for (int i = 0; lengths != null && i < count; i++) {
      call.putWord(sizes, i, Math.min(lengths[i], strings[i].getBytes(UTF_8).length));
    }
    return created(
        call, OpenCL.clCreateProgramWithSource(owner, count, texts, sizes, call.statusOut()));
  }

  static cl_program clCreateProgramWithBinary(
      Call call,
      cl_context context,
      int num_devices,
      cl_device_id[] device_list,
      long[] lengths,
      byte[][] binaries,
      int[] binary_status) {
    long owner = call.context(context);
    long devices = call.list(num_devices, device_list, Kind.DEVICE);
    if (devices == 0 || lengths == null || binaries == null || binaries.length < num_devices) {
      throw Failure.of(CL_INVALID_VALUE);
    }
    long sizes = call.sizes(lengths, num_devices, CL_INVALID_VALUE);
    long copies = call.allocateWords(num_devices);
    long statuses = call.allocateWords(num_devices);
    for (int i = 0; i < num_devices; i++) {
      Pointer binary = binaries[i] == null ? null : Pointer.to(binaries[i]);
      call.putWord(copies, i, HostMemory.input(call, binary, lengths[i], CL_INVALID_VALUE));
      call.putWord(statuses, i, 0);
    }
    long program =
        OpenCL.clCreateProgramWithBinary(
            owner, num_devices, devices, sizes, copies, statuses, call.statusOut());
    for (int i = 0; binary_status != null && i < Math.min(num_devices, binary_status.length); i++) {
      binary_status[i] = call.scratch().getInt(statuses + (long) i * Integer.BYTES);
    }
    return created(call, program);
  }

  static cl_program clCreateProgramWithBuiltInKernels(
      Call call,
      cl_context context,
      int num_devices,
      cl_device_id[] device_list,
      String kernel_names) {
    long owner = call.context(context);
    long devices = call.list(num_devices, device_list, Kind.DEVICE);
    if (devices != 0 && num_devices > 0 && kernel_names != null) {
      requireBuiltIn(call.scratch().getWords(devices, num_devices), kernel_names.split("\0", 2)[0]);
    }
    return created(
        call,
        OpenCL.clCreateProgramWithBuiltInKernels(
            owner, num_devices, devices, call.text(kernel_names), call.statusOut()));
  }

  /** Intel's CPU runtime takes any text but the empty one, and crashes in the program's release. */
  private static void requireBuiltIn(long[] devices, String text) {
    Set<String> offered = new HashSet<>();
    for (long device : devices) {
      offered.addAll(names(Queries.text(Shortcuts.DEVICE, device, 0, CL_DEVICE_BUILT_IN_KERNELS)));
    }
    List<String> wanted = names(text);
    if (!text.isEmpty() && (wanted.isEmpty() || !offered.containsAll(wanted))) {
      throw Failure.because(
          CL_INVALID_VALUE, "\"" + text + "\" is not among the built-in kernels " + offered);
    }
  }

  private static List<String> names(String text) {
    return Stream.of(text.split(";")).map(String::trim).filter(name -> !name.isEmpty()).toList();
  }

  static int clGetProgramInfo(
      Call call,
      cl_program program,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    Resource about = call.use(program, Kind.PROGRAM);
    if (param_name == CL_PROGRAM_BINARIES && !Pointer.isNull(param_value)) {
      return getBinaries(call, about.address, param_value_size, param_value, param_value_size_ret);
    }
    return Info.get(
        call,
        Shortcuts.PROGRAM,
        about,
        0,
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  static int clGetProgramBuildInfo(
      Call call,
      cl_program program,
      cl_device_id device,
      int param_name,
      long param_value_size,
      Pointer param_value,
      long[] param_value_size_ret) {
    return Info.get(
        call,
        Shortcuts.BUILD,
        call.use(program, Kind.PROGRAM),
        call.device(device),
        param_name,
        param_value_size,
        param_value,
        param_value_size_ret);
  }

  private static cl_program created(Call call, long address) {
    return call.created(new cl_program(), Kind.PROGRAM, address);
  }

  /** A C array of strings. */
  static long texts(Call call, int count, String[] strings) {
    if (strings == null || count < 0 || count > strings.length) {
      throw Failure.of(CL_INVALID_VALUE);
    }
    long array = call.allocateWords(count);
    for (int i = 0; i < count; i++) {
      if (strings[i] == null) {
        throw Failure.of(CL_INVALID_VALUE);
      }
      call.putWord(array, i, call.text(strings[i]));
    }
    return array;
  }

  /** The one query whose value is a list of places to write to. A null one is passed over. */
  private static int getBinaries(Call call, long program, long size, Pointer list, long[] sizeRet) {
    long[] sizes = Queries.words(Shortcuts.PROGRAM, program, CL_PROGRAM_BINARY_SIZES);
    long listBytes = (long) sizes.length * Sizeof.POINTER;
    if (list.pointers == null) {
      throw Failure.because(
          CL_INVALID_VALUE, "binaries need a pointer to one Pointer for each device");
    }
    int first = Info.firstIndex(HostMemory.require(list, listBytes, CL_INVALID_VALUE));
    Pointer[] targets = new Pointer[sizes.length];
    long copies = call.allocateWords(sizes.length);
    for (int i = 0; i < sizes.length; i++) {
      if (list.pointers[first + i] instanceof Pointer target
          && !Pointer.isNull(target)
          && target.pointers == null) {
        HostMemory.requireWritable(
            HostMemory.require(target, sizes[i], CL_INVALID_VALUE), CL_INVALID_VALUE);
        targets[i] = target;
      }
      call.putWord(copies, i, call.scratch().allocate(sizes[i]));
    }
    long capacity = Math.min(Failure.unsigned(size), listBytes);
    long bytes =
        Shortcuts.info(Shortcuts.PROGRAM, program, 0, CL_PROGRAM_BINARIES, capacity, copies);
    Reports.put(sizeRet, Info.checked(bytes));
    for (int i = 0; i < sizes.length; i++) {
      if (targets[i] != null) {
        HostMemory.store(call, call.getWord(copies, i), targets[i], 0, sizes[i]);
      }
    }
    return CL_SUCCESS;
  }
}

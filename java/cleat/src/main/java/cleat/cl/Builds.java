package cleat.cl;

import cleat.internal.CStrings;
import cleat.internal.opencl.Core;
import cleat.internal.opencl.Memory;
import cleat.internal.opencl.OpenCL;
import cleat.internal.opencl.Shortcuts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes programs, for all of a context's devices. */
final class Builds implements AutoCloseable {
  private static final String STRINGS_HEADER = "cleat/strings.h";

  private static final String ARGUMENT_INFO = " -cl-kernel-arg-info";

  private final CLContext context;
  private final Call call;

  /** Raw programs to release, unless they become the result. */
  private final List<Long> drafts = new ArrayList<>();

  Builds(CLContext context) {
    this.context = context;
    call = new Call(context);
  }

  CLProgram build(String source, String options) {
    long programOut = call.scratch.word(0);
    byte[] table =
        Core.build(
            context.address,
            call.text(source, "the source"),
            call.text(options, "the options"),
            programOut);
    return new CLProgram(
        context,
        call.scratch.getLong(programOut),
        new Signatures(CStrings.decode(table, 0), source),
        source);
  }

  CLProgram compile(String source, String options, Map<String, String> givenHeaders) {
    Map<String, String> headers = new LinkedHashMap<>(givenHeaders);
    long program = fromSource(source);
    if (source.contains(STRINGS_HEADER)
        || headers.values().stream().anyMatch(text -> text.contains(STRINGS_HEADER))) {
      headers.putIfAbsent(
          STRINGS_HEADER, Memory.text(Core.header(call.text(STRINGS_HEADER, "the name"))));
    }
    long texts =
        call.scratch.words(headers.values().stream().mapToLong(this::fromSource).toArray());
    long names =
        call.scratch.words(
            headers.keySet().stream()
                .mapToLong(name -> call.text(name, "a header's name"))
                .toArray());
    long flags = call.text(options.concat(ARGUMENT_INFO), "the options");
    return finish(
        program,
        OpenCL.clCompileProgram(program, 0, 0, flags, headers.size(), texts, names, 0, 0),
        "compiling",
        source);
  }

  private long fromSource(String source) {
    long texts = call.scratch.word(call.text(source, "the source"));
    return draft(OpenCL.clCreateProgramWithSource(context.address, 1, texts, 0, call.statusOut()));
  }

  CLProgram link(List<CLProgram> parts, String options) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("there is no program to link");
    }
    for (CLProgram part : parts) {
      CLResource.checkBelongs(part, context, "a program to link");
      if (part.binaryType() == CLProgram.BinaryType.EXECUTABLE) {
        throw new IllegalArgumentException(
            "a program to link is an executable already; make it with compile");
      }
    }
    long program =
        OpenCL.clLinkProgram(
            context.address,
            0,
            0,
            lastOptions(options),
            parts.size(),
            call.useAll(parts),
            0,
            0,
            call.statusOut());
    if (program == 0) {
      call.made(program, "linking");
    }
    drafts.add(program);
    return finish(program, call.status(), "linking", "");
  }

  CLProgram load(List<byte[]> binaries, String options) {
    int count = context.devices().size();
    if (binaries.size() != count || binaries.stream().anyMatch(binary -> binary.length == 0)) {
      throw new IllegalArgumentException(
          "the context's " + count + " devices each need a binary that is not empty");
    }
    long sizes = call.scratch.words(binaries.stream().mapToLong(binary -> binary.length).toArray());
    long places = call.scratch.words(binaries.stream().mapToLong(call.scratch::bytes).toArray());
    long program =
        draft(
            OpenCL.clCreateProgramWithBinary(
                context.address, count, devices(), sizes, places, 0, call.statusOut()));
    long type =
        Info.numberOrZero(
            Shortcuts.BUILD,
            program,
            context.device().address,
            CLProgram.BINARY_TYPE,
            Integer.BYTES);
    boolean forLinking = type == 1 || type == 2;
    return forLinking ? finish(program, 0, "loading", "") : buildDraft(program, options);
  }

  CLProgram buildIL(byte[] code, String options, Map<Integer, ?> constants) {
    context.require(Version.V2_1, "CLContext.buildIL");
    if (!constants.isEmpty()) {
      context.require(Version.V2_2, "a specialization constant");
    }
    context.requireFeature(device -> !device.intermediateLanguages().isEmpty(), "SPIR-V");
    long program =
        draft(
            OpenCL.clCreateProgramWithIL(
                context.address, call.scratch.bytes(code), code.length, call.statusOut()));
    constants.forEach(
        (id, value) -> {
          byte[] bytes =
              Values.bytesOf(
                  value instanceof Boolean flag ? (Object) (byte) (flag ? 1 : 0) : value);
          Errors.check(
              OpenCL.clSetProgramSpecializationConstant(
                  program, id, bytes.length, call.scratch.bytes(bytes)),
              "setting specialization constant " + id);
        });
    return buildDraft(program, options);
  }

  CLProgram builtIn(List<String> names) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("name at least one built-in kernel");
    }
    for (String name : names) {
      context.requireFeature(
          device -> device.builtInKernels().contains(name), "the built-in kernel " + name);
    }
    long list = call.text(String.join(";", names), "the names");
    long program =
        draft(
            OpenCL.clCreateProgramWithBuiltInKernels(
                context.address, context.devices().size(), devices(), list, call.statusOut()));
    // By the specification it needs no build.
    return context.isPocl ? buildDraft(program, "") : finish(program, 0, "loading", "");
  }

  /** PoCL describes arguments only if the last step asked it to, where others refuse the option. */
  private long lastOptions(String options) {
    return call.text(context.isPocl ? options.concat(ARGUMENT_INFO) : options, "the options");
  }

  private long devices() {
    return call.scratch.words(
        context.devices().stream().mapToLong(device -> device.address).toArray());
  }

  private long draft(long program) {
    drafts.add(call.made(program, "creating a program"));
    return program;
  }

  private CLProgram buildDraft(long program, String options) {
    return finish(
        program, OpenCL.clBuildProgram(program, 0, 0, lastOptions(options), 0, 0), "building", "");
  }

  private CLProgram finish(long program, int status, String action, String source) {
    if (status != 0) {
      String log =
          context.devices().stream()
              .map(device -> Info.text(Shortcuts.BUILD, program, device.address, CLProgram.LOG))
              .distinct()
              .collect(Collectors.joining("\n"));
      String explained =
          CStrings.decode(
              Core.explain(call.text(source, "the source"), call.text(log, "the log")), 0);
      throw new CLException(
          action + " failed: " + Errors.describe(status) + "\n" + explained, status);
    }
    drafts.remove(Long.valueOf(program));
    return new CLProgram(context, program, new Signatures("", source), source);
  }

  @Override
  public void close() {
    drafts.forEach(OpenCL::clReleaseProgram);
    call.close();
  }
}

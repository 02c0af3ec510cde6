package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;

import java.nio.file.*;
import java.util.concurrent.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;

/** The functions that PoCL lacks, on a driver that prints what it is given. */
class RecordingDriverTest {
  @Test
  void arguments_reach_the_driver_and_answers_come_back(@TempDir Path folder) throws Exception {
    String driver = Commands.compile("recording_driver.c", folder.resolve("librecording.so"));
    ProcessBuilder java =
        Commands.java(
            "-cp",
            Commands.path(Commands.CLEAT, Commands.LAYER, Commands.TESTS),
            Caller.class.getName());
    java.environment().remove("OCL_ICD_FILENAMES");
    java.environment().put("OCL_ICD_VENDORS", driver);
    assertThat(Commands.run(java).stream().filter(line -> line.matches("(driver|java): .*")))
        .containsExactly(
            "driver: context 0x2008=99 0 1 device",
            "java: trouble 8 2 mine",
            "driver: property queue 2 1",
            "java: 5",
            "driver: pipe context 1 4 9 null",
            "driver: info memory 0x1121 4",
            "java: 42",
            "java: true 3 one mine",
            "java: true 3 two mine",
            "driver: gl_buffer context 1 11",
            "driver: gl_renderbuffer context 2 12",
            "driver: texture context 4 13 14 15",
            "driver: texture_2d context 1 16 17 18",
            "driver: texture_3d context 2 19 20 21",
            "driver: object memory",
            "driver: info memory 0x2005 4",
            "java: 8192 43 42",
            "driver: acquire queue 2 memory 0 null",
            "driver: release queue 1 memory 1 event",
            "driver: wait queue 1 event",
            "driver: apple context 99 0x10000002 8",
            "java: true");
  }

  static final class Caller {
    private Caller() {}

    private static void say(Object... words) {
      System.out.println(
          Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ", "java: ", "")));
    }

    public static void main(String[] args) throws InterruptedException {
      setExceptionsEnabled(true);
      cl_device_id[] devices = new cl_device_id[1];
      clGetDeviceIDs(null, CL_DEVICE_TYPE_ACCELERATOR, 1, devices, null);
      cl_context_properties properties = new cl_context_properties();
      properties.addProperty(CL_GL_CONTEXT_KHR, 99);
      BlockingQueue<Object[]> told = new LinkedBlockingQueue<>();
      CreateContextFunction notify =
          (text, detail, size, data) ->
              told.add(new Object[] {text, detail.getByteBuffer(0, size).get(1), size, data});
      cl_context context = clCreateContext(properties, 1, devices, notify, "mine", null);
      say(told.take());

      cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, null);
      long[] old = {0};
      clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, true, old);
      say(old[0]);
      int[] packets = {0};
      cl_mem pipe = clCreatePipe(context, CL_MEM_READ_WRITE, 4, 9, new cl_pipe_properties(), null);
      clGetPipeInfo(pipe, CL_PIPE_MAX_PACKETS, 4, Pointer.to(packets), null);
      say(packets[0]);
      clSetPrintfCallback(
          context,
          (from, length, text, data) -> say(from.equals(context), length, text, data),
          "mine");

      share(context, queue);
      cl_device_id screen = new cl_device_id();
      clGetGLContextInfoAPPLE(
          context, 99, CL_CGL_DEVICE_FOR_CURRENT_VIRTUAL_SCREEN_APPLE, 8, Pointer.to(screen), null);
      say(screen.equals(devices[0]));
    }

    private static void share(cl_context context, cl_command_queue queue) {
      cl_mem[] objects = {
        clCreateFromGLBuffer(context, 1, 11, null),
        clCreateFromGLRenderbuffer(context, 2, 12, null),
        clCreateFromGLTexture(context, 4, 13, 14, 15, null),
        clCreateFromGLTexture2D(context, 1, 16, 17, 18, null),
        clCreateFromGLTexture3D(context, 2, 19, 20, 21, null)
      };
      int[] type = {0};
      int[] name = {0};
      int[] level = {0};
      clGetGLObjectInfo(objects[0], type, name);
      clGetGLTextureInfo(objects[2], CL_GL_MIPMAP_LEVEL, 4, Pointer.to(level), null);
      say(type[0], name[0], level[0]);
      cl_event[] acquired = {new cl_event()};
      clEnqueueAcquireGLObjects(queue, 2, objects, 0, null, acquired[0]);
      clEnqueueReleaseGLObjects(queue, 1, objects, 1, acquired, null);
      clEnqueueWaitForEvents(queue, 1, acquired);
    }
  }
}

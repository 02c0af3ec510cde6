package org.jocl;

import static org.assertj.core.api.Assertions.*;
import static org.jocl.CL.*;
import static programs.Session.*;

import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;

/** Callbacks, and other calls that JOCL does not survive on PoCL. */
class CallbackTest extends OnDevice {
  @Test
  void what_a_callback_throws_goes_to_the_uncaught_exception_handler() throws InterruptedException {
    BlockingQueue<String> caught = new LinkedBlockingQueue<>();
    Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> caught.add(thrown.getMessage()));
    try {
      cl_event event = clCreateUserEvent(s.context, null);
      clSetEventCallback(event, CL_COMPLETE, (e, status, data) -> fail("event"), null);
      clSetUserEventStatus(event, CL_COMPLETE);
      assertThat(caught.take()).isEqualTo("event");

      cl_mem data = s.upload(1);
      clSetMemObjectDestructorCallback(data, (memory, unused) -> fail("destructor"), null);
      clReleaseMemObject(data);
      assertThat(caught.take()).isEqualTo("destructor");

      cl_program program =
          clCreateProgramWithSource(s.context, 1, new String[] {"kernel void k() {}"}, null, null);
      assertThat(clBuildProgram(program, 0, null, null, (built, unused) -> fail("build"), null))
          .isZero();
      assertThat(caught.take()).isEqualTo("build");
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(usual);
    }
  }

  @Test
  void a_callback_may_wait_for_a_lock_that_its_cause_holds_and_release_its_event()
      throws Exception {
    Object lock = new Object();
    CompletableFuture<Integer> released = new CompletableFuture<>();
    cl_event event = clCreateUserEvent(s.context, null);
    EventCallbackFunction callback =
        (given, status, data) -> {
          synchronized (lock) {
            released.complete(clReleaseEvent(given));
          }
        };
    synchronized (lock) {
      clSetEventCallback(event, CL_COMPLETE, callback, null);
      clSetUserEventStatus(event, CL_COMPLETE);
    }
    assertThat(released.get()).isZero();
    assertFails(CL_INVALID_EVENT, () -> clReleaseEvent(event));
  }

  @Test
  void callbacks_hear_of_a_failed_event_whenever_they_were_set() throws InterruptedException {
    BlockingQueue<Integer> heard = new LinkedBlockingQueue<>();
    EventCallbackFunction callback = (event, status, data) -> heard.add(status);
    cl_event[] failing = {clCreateUserEvent(s.context, null)};
    cl_event behind = new cl_event();
    clEnqueueMarkerWithWaitList(
        clCreateCommandQueue(s.context, s.device, 0, null), 1, failing, behind);
    clSetEventCallback(failing[0], CL_COMPLETE, callback, null);
    clSetEventCallback(behind, CL_COMPLETE, callback, null);
    clSetUserEventStatus(failing[0], -5);
    clSetEventCallback(failing[0], CL_COMPLETE, callback, null);
    assertThat(List.of(heard.take(), heard.take(), heard.take())).allMatch(status -> status < 0);
  }

  @Test
  void a_native_kernel_runs_in_its_turn() {
    long abilities =
        number(
            (n, to, got) ->
                clGetDeviceInfo(s.device, CL_DEVICE_EXECUTION_CAPABILITIES, n, to, got));
    Assumptions.assumeTrue(
        (abilities & CL_EXEC_NATIVE_KERNEL) != 0, "the device runs no native kernels");
    List<Object> ran = new CopyOnWriteArrayList<>();
    cl_event gate = gate();
    clEnqueueNativeKernel(s.queue, ran::add, "plain", 0, 0, null, null, 0, null, null);
    clEnqueueNativeKernel(
        s.queue,
        ran::add,
        "with memory",
        8,
        1,
        new cl_mem[] {s.upload(1)},
        new Pointer[1],
        0,
        null,
        null);
    assertThat(ran).isEmpty();
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(s.queue);
    assertThat(ran).containsExactly("plain", "with memory");
  }

  @Test
  void a_queue_waits_for_events_in_the_old_way() {
    cl_event[] gate = {clCreateUserEvent(s.context, null)};
    cl_event marker = new cl_event();
    clEnqueueWaitForEvents(s.queue, 1, gate);
    clEnqueueMarker(s.queue, marker);
    Query status =
        (n, to, got) -> clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, n, to, got);
    assertThat(number(status)).isPositive();
    clSetUserEventStatus(gate[0], CL_COMPLETE);
    clFinish(s.queue);
    assertThat(number(status)).isZero();
  }

  @Test
  void a_sampler_takes_its_properties() {
    cl_sampler_properties properties = new cl_sampler_properties();
    properties.addProperty(CL_SAMPLER_NORMALIZED_COORDS, true);
    properties.addProperty(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT);
    cl_sampler sampler = clCreateSamplerWithProperties(s.context, properties, null);
    assertThat(
            number(
                (n, to, got) -> clGetSamplerInfo(sampler, CL_SAMPLER_ADDRESSING_MODE, n, to, got)))
        .isEqualTo(CL_ADDRESS_REPEAT);
  }

  @Test
  void the_log_tells_of_failures_and_then_of_calls() {
    PrintStream usual = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    setExceptionsEnabled(false);
    try {
      System.setErr(new PrintStream(log, true, java.nio.charset.StandardCharsets.UTF_8));
      for (LogLevel level : List.of(LogLevel.LOG_ERROR, LogLevel.LOG_WARNING, LogLevel.LOG_TRACE)) {
        setLogLevel(level);
        clFlush(null);
      }
    } finally {
      setLogLevel(LogLevel.LOG_ERROR);
      System.setErr(usual);
    }
    String failure = "clFlush: CL_INVALID_COMMAND_QUEUE";
    assertThat(log.toString(java.nio.charset.StandardCharsets.UTF_8).lines())
        .containsExactly(failure, "Executing clFlush", failure);
  }
}

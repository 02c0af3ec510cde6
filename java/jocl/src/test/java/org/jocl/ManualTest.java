package org.jocl;

import static org.assertj.core.api.Assertions.assertThat;

import cleat.Engine;
import cleat.KeyType;
import cleat.cl.CLBuffer;
import cleat.cl.CLContext;
import org.junit.jupiter.api.Test;

/** The manual's snippet, word for word. */
class ManualTest extends OnDevice {
  @Test
  void the_bridge_goes_both_ways() {
    cl_context context = s.context;
    cl_command_queue queue = s.queue;
    cl_mem keys = s.upload(3, 1, 2);
    try (CLContext cl = CleatBridge.toCleat(context);
        Engine engine = Engine.wrap(CleatBridge.toCleat(cl, queue))) {
      engine.sort(CleatBridge.toCleatBuffer(cl, keys), KeyType.I32);
    }

    try (CLContext cl = CleatBridge.toCleat(context)) {
      CLBuffer buffer = CleatBridge.toCleatBuffer(cl, keys);
      cl_mem data = CleatBridge.toJocl(buffer);
      assertThat(s.download(data, 3)).containsExactly(1, 2, 3);
      CL.clReleaseMemObject(data);
    }
    CL.clReleaseMemObject(keys);
  }
}

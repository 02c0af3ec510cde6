package cleat.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class HandleTest {
  private final BlockingQueue<Long> freed = new LinkedBlockingQueue<>();
  private final Handle handle = new Handle(42, "the thing", freed::add);

  @Test
  void closeFreesAnIdleHandleOnce() {
    assertThat(handle.acquire()).isEqualTo(42);
    handle.release();
    assertThat(freed).isEmpty();
    handle.close();
    handle.close();
    assertThat(freed).containsExactly(42L);
  }

  @Test
  void theLastRunningCallFreesAClosedHandle() {
    handle.acquire();
    handle.acquire();
    handle.close();
    assertThatIllegalStateException()
        .isThrownBy(handle::acquire)
        .withMessage("the thing is closed");
    handle.release();
    assertThat(freed).isEmpty();
    handle.release();
    handle.close();
    assertThat(freed).containsExactly(42L);
  }

  @Test
  void anUnreachableOwnerClosesItsHandle() throws InterruptedException {
    handle.closeWith(new Object());
    while (freed.isEmpty()) {
      System.gc();
      Thread.sleep(10);
    }
    assertThatIllegalStateException().isThrownBy(handle::checkOpen);
  }
}

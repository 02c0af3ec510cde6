package cleat.spark.internal;

import cleat.Cleat;
import cleat.Engine;
import cleat.cl.CLContext;
import cleat.cl.CLDevice;
import cleat.cl.CLPlatform;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;

/**
 * The engine for what Spark has given a task. Opening a GPU takes longer than many a task, so an
 * executor keeps its engines; their pools shrink when idle.
 */
final class TaskEngines {
  /** Without an address, the host. */
  private record Grant(@Nullable String gpuAddress, int cores) {}

  private static final Map<Grant, Engine> ENGINES = new ConcurrentHashMap<>();

  private TaskEngines() {}

  static Engine of(TaskContext task) {
    return ENGINES.computeIfAbsent(new Grant(gpuOf(task), task.cpus()), TaskEngines::open);
  }

  /** The address of the task's first GPU, if it has one. */
  static @Nullable String gpuOf(TaskContext task) {
    ResourceInformation gpus = task.resourcesJMap().get("gpu");
    return gpus == null || gpus.addresses().length == 0 ? null : gpus.addresses()[0];
  }

  private static Engine open(Grant grant) {
    String address = grant.gpuAddress();
    Engine engine =
        address == null
            ? Cleat.open("host")
            : Engine.wrap(CLContext.create(gpuAt(address)).createQueue());
    engine.setLimit(Engine.Limit.THREADS, grant.cores());
    return engine;
  }

  /**
   * An address is an index among one vendor's GPUs, such as CUDA's. Cleat's indices also count the
   * host and the devices of other drivers, but the vendor's own OpenCL driver lists just those.
   */
  static CLDevice gpuAt(String address) {
    List<CLDevice> gpus =
        Arrays.stream(CLPlatform.getPlatforms())
            .map(platform -> List.of(platform.getDevices(CLDevice.TYPE_GPU)))
            .filter(devices -> !devices.isEmpty())
            .min(Comparator.comparingInt(devices -> rank(devices.get(0))))
            .orElse(List.of());
    if (address.matches("[0-9]{1,9}") && Integer.parseInt(address) < gpus.size()) {
      return gpus.get(Integer.parseInt(address));
    }
    String problem =
        gpus.isEmpty()
            ? "OpenCL finds no GPU on this executor; `cleat doctor` there says why"
            : "this executor's GPUs have the indices 0 to "
                + (gpus.size() - 1)
                + "; have the discovery script print those, and mind CUDA_VISIBLE_DEVICES";
    throw new IllegalStateException("Spark assigned the GPU \"" + address + "\", but " + problem);
  }

  /** Which of several drivers Spark means: NVIDIA's, else one of discrete GPUs. */
  private static int rank(CLDevice gpu) {
    return gpu.platform().vendor().contains("NVIDIA") ? 0 : gpu.sharesHostMemory() ? 2 : 1;
  }
}

import cleat.cl.CLBuffer;
import cleat.cl.CLCommandQueue;
import cleat.cl.CLContext;
import cleat.cl.CLKernel;
import cleat.cl.Float3;
import cleat.cl.Range;
import cleat.mem.StructArray;
import cleat.mem.StructField;
import cleat.mem.StructLayout;

/**
 * Moves particles on a device. The records are the only description of their structs.
 *
 * <p>java -cp build/jars/cleat.jar examples/java/Particles.java
 */
public final class Particles {
  record Particle(Float3 position, Float3 velocity, float mass) {}

  record Step(Float3 force, float seconds) {}

  private static final StructLayout<Particle> PARTICLE = StructLayout.of(Particle.class);
  private static final StructLayout<Step> STEP = StructLayout.of(Step.class);

  private static final String SOURCE =
      """
      kernel void advance(global Particle *particles, Step time) {
          global Particle *p = particles + get_global_id(0);
          p->velocity += time.force / p->mass * time.seconds;
          p->position += p->velocity * time.seconds;
      }
      """;

  public static void main(String[] args) {
    int count = 10_000;
    try (CLContext context = CLContext.create()) {
      StructArray<Particle> particles = StructArray.allocate(context, PARTICLE, count);
      for (int i = 0; i < count; i++) {
        particles.set(i, new Particle(new Float3(i, 100, 0), new Float3(1, 0, 0), 1 + i % 4));
      }

      CLCommandQueue queue = context.createQueue();
      CLKernel advance =
          context.build(PARTICLE.typedef() + STEP.typedef() + SOURCE).kernel("advance");
      CLBuffer buffer = context.upload(particles);
      for (int step = 0; step < 4; step++) {
        queue.launch(
            advance, Range.of(count), buffer, STEP.valueOf(new Step(new Float3(0, -12, 0), 0.5f)));
      }
      queue.read(buffer, particles);

      System.out.println(particles.get(count - 1));
      StructField<Particle> height = PARTICLE.field("position.y");
      for (int i = 0; i < count; i++) {
        if (Math.abs(particles.getFloat(i, height) - (100 - 30f / (1 + i % 4))) > 1e-3) {
          throw new IllegalStateException("particle " + i + " is at the wrong height");
        }
      }
    }
  }
}

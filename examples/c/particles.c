/* Moves particles that C and a kernel both see as structs.
 *
 *   cc particles.c -lcleat */
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

#include <cleat/cleat.h>

static const char SOURCE[] = "typedef struct { float3 position, velocity; float mass; int id; } particle;\n"
                             "kernel void advance(global particle *all, float3 force, float seconds) {\n"
                             "    global particle *one = all + get_global_id(0);\n"
                             "    one->velocity += force * (seconds / one->mass);\n"
                             "    one->position += one->velocity * seconds;\n"
                             "}\n";

/* OpenCL's float3 has the size and the alignment of four floats. With that, C lays a struct out as the device does. */
typedef struct float3 {
    alignas(16) float x;
    float y, z;
} float3;

typedef struct particle {
    float3 position, velocity;
    float mass;
    int32_t id;
} particle;

enum { COUNT = 1000, STEPS = 4 };

static particle particles[COUNT];

static void require(cleat_status status) {
    if (status != CLEAT_OK) {
        fprintf(stderr, "%s\n", cleat_last_error());
        exit(1);
    }
}

int main(void) {
    for (int i = 0; i < COUNT; i++) {
        particle fresh = {{0, 100, 0}, {(float)i, 0, 0}, 2, i};
        particles[i] = fresh;
    }

    cleat_engine *engine;
    cleat_kernel *advance;
    cl_mem all;
    require(cleat_engine_open("opencl", &engine));
    require(cleat_kernel_build(engine, SOURCE, "advance", NULL, &advance));
    require(cleat_buffer_create(engine, particles, sizeof particles, &all));

    float3 force = {0, -16, 0};
    cleat_arg args[] = {cleat_arg_buffer(all), cleat_arg_bytes(&force, sizeof force), cleat_arg_f32(0.5f)};
    for (int step = 0; step < STEPS; step++)
        require(cleat_launch(advance, cleat_range_of(COUNT), args, 3));
    require(cleat_buffer_read(engine, all, 0, particles, sizeof particles));

    /* These sums are exact in floats. */
    int wrong = 0;
    for (int i = 0; i < COUNT; i++)
        wrong += particles[i].id != i || particles[i].position.x != (float)(2 * i) || particles[i].position.y != 80;
    printf("after 2 seconds particle 7 is at (%g, %g); %d of %d are misplaced\n", particles[7].position.x,
           particles[7].position.y, wrong, COUNT);

    cleat_buffer_release(all);
    cleat_kernel_close(advance);
    cleat_engine_close(engine);
    return wrong != 0;
}

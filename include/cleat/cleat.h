/* Cleat: fast primitives on a GPU, or on the CPU's vector units when there is none.
 *
 * This header brings in the whole API but cleat/opencl.h and cleat/program.h, which need OpenCL's own headers. */
#ifndef CLEAT_CLEAT_H
#define CLEAT_CLEAT_H

#include <cleat/accessor.h>
#include <cleat/array.h>
#include <cleat/buffer.h>
#include <cleat/codec.h>
#include <cleat/codec_buffer.h>
#include <cleat/devices.h>
#include <cleat/engine.h>
#include <cleat/kernel.h>
#include <cleat/match.h>
#include <cleat/scan.h>
#include <cleat/sort.h>
#include <cleat/sort_by_key.h>
#include <cleat/sort_segments.h>
#include <cleat/status.h>
#include <cleat/string_table.h>
#include <cleat/types.h>

#endif

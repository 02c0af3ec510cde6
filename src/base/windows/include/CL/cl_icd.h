/* Khronos' header would bring in all of Windows and Direct3D. Its table has the same layout without them. */
#include <CL/cl.h>

#pragma push_macro("_WIN32")
#undef _WIN32
#include_next <CL/cl_icd.h>
#pragma pop_macro("_WIN32")

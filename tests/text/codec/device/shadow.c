/* Linked into the host's test of damage, in front of its unpack_by, so that a device meets the same cases. It meets
 * all that are tried by every way, and of the thousands of flipped bits and forgeries, one in TEST_STRIDE. */
#include "twin.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): --wrap's names
cleat_status __real_unpack_by(way how, const cleat_pack_dictionary *shared, blob packed, blob *data);
cleat_status __wrap_unpack_by(way how, const cleat_pack_dictionary *shared, blob packed, blob *data);

cleat_status __wrap_unpack_by(way how, const cleat_pack_dictionary *shared, blob packed, blob *data) {
    static cleat_engine *device;
    static size_t calls;
    const char *stride = getenv("TEST_STRIDE");
    if (!device)
        device = open_device();
    if (how == ACCESSORS || (how == RANGES && calls++ % (stride ? strtoul(stride, NULL, 10) : 1) == 0))
        assert_unpacks_as_host(device, shared, packed, (offsets){16, 16});
    return __real_unpack_by(how, shared, packed, data);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

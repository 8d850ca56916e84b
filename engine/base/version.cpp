#include "engine/base/version.h"

namespace ocellus::inline base {

std::string_view version()
{
    return OCELLUS_VERSION;
}

} // namespace ocellus::inline base

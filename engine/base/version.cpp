#include "engine/base/version.h"

namespace ocellus {

std::string_view version()
{
    return OCELLUS_VERSION;
}

} // namespace ocellus

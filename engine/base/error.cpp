#include "engine/base/error.h"

#include <cerrno>
#include <new>
#include <system_error>

namespace ocellus::inline base {

Error Error::withContext(std::string_view context) const
{
    Error copy(kind_, "{}: {}", context, what());
    copy.step_ = step_;
    copy.isDeviceLost_ = isDeviceLost_;
    return copy;
}

Error Error::asDeviceLost() const
{
    Error copy = *this;
    copy.isDeviceLost_ = true;
    return copy;
}

Error Error::inStep(int index, std::string_view operation) const
{
    Error copy = withContext(operation);
    copy.step_ = index;
    return copy;
}

Error currentError()
{
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return {ErrorKind::File, "there is not enough memory"};
    } catch (const std::exception& error) {
        return {ErrorKind::File, "{}", error.what()};
    }
}

std::string errnoMessage()
{
    return std::generic_category().message(errno);
}

} // namespace ocellus::inline base

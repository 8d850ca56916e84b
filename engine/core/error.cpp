#include "engine/core/error.h"

#include <cerrno>
#include <new>
#include <system_error>

namespace ocellus {

Error Error::withContext(std::string_view context) const
{
    Error longer(kind_, "{}: {}", context, what());
    longer.step_ = step_;
    longer.isDeviceLost_ = isDeviceLost_;
    return longer;
}

Error Error::asDeviceLost() const
{
    Error marked = *this;
    marked.isDeviceLost_ = true;
    return marked;
}

Error Error::inStep(int index, std::string_view operation) const
{
    Error placed = withContext(operation);
    placed.step_ = index;
    return placed;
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

} // namespace ocellus

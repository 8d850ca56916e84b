#include "engine/core/error.h"

#include <cerrno>
#include <new>
#include <system_error>

namespace ocellus {

Error Error::within(std::string_view context) const
{
    Error longer(fault_, "{}: {}", context, what());
    longer.step_ = step_;
    longer.isBreakdown_ = isBreakdown_;
    return longer;
}

Error Error::asBreakdown() const
{
    Error marked = *this;
    marked.isBreakdown_ = true;
    return marked;
}

Error Error::inStep(int index, std::string_view operation) const
{
    Error placed = within(operation);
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
        return {Fault::File, "there is not enough memory"};
    } catch (const std::exception& error) {
        return {Fault::File, "{}", error.what()};
    }
}

std::string systemMessage()
{
    return std::generic_category().message(errno);
}

} // namespace ocellus

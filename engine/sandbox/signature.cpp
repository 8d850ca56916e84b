#include "engine/sandbox/signature.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ocellus::sandbox {
namespace {

using Space = opencl::DeclaredArgument::Space;

std::optional<NumberType> numberTypeOf(std::string name)
{
    using enum NumberType::Kind;
    name = replaced(replaced(name, "unsigned ", "u"), "signed ", "");
    name = name == "unsigned" ? "uint" : name;
    for (const NumberType& plain : std::initializer_list<NumberType>{{Signed, 1, 1, "char"},
                                                                     {Signed, 2, 1, "short"},
                                                                     {Signed, 4, 1, "int"},
                                                                     {Signed, 8, 1, "long"},
                                                                     {Unsigned, 1, 1, "uchar"},
                                                                     {Unsigned, 2, 1, "ushort"},
                                                                     {Unsigned, 4, 1, "uint"},
                                                                     {Unsigned, 8, 1, "ulong"},
                                                                     {Float, 4, 1, "float"},
                                                                     {Float, 8, 1, "double"}}) {
        for (const int lanes : {1, 2, 3, 4, 8, 16}) {
            if (name == plain.name + (lanes > 1 ? std::to_string(lanes) : ""))
                return NumberType{plain.kind, plain.bytes, lanes, name};
        }
    }
    return std::nullopt;
}

ArgumentRole roleOf(const opencl::DeclaredArgument& declared, const NumberType& type)
{
    const bool isPointer = declared.space != Space::Private;
    if (declared.name == "in" || declared.name == "out") {
        if (declared.space != Space::Global || type.kind != NumberType::Kind::Float || type.bytes != 4 ||
            type.lanes != 1)
            throw Error(ErrorKind::Usage, "it must be {}",
                        declared.name == "in" ? "a global const float* or an image2d_t" : "a global float*");
        return declared.name == "in" ? ArgumentRole::In : ArgumentRole::Out;
    }
    for (const auto& [name, role] : {std::pair("width", ArgumentRole::Width),
                                     {"height", ArgumentRole::Height},
                                     {"ocellus_frame", ArgumentRole::Frame},
                                     {"ocellus_channel", ArgumentRole::Channel}}) {
        if (declared.name == name && (isPointer || (type.name != "int" && type.name != "uint")))
            throw Error(ErrorKind::Usage, "it must be an int");
        if (declared.name == name)
            return role;
    }
    if (std::ranges::count(std::array{"file", "trusted", "op", "enabled"}, declared.name) > 0)
        throw Error(ErrorKind::Usage, "the step has a setting of that name already, so call it something else");
    if (!isPointer && type.bytes * type.storedLanes() > 64)
        throw Error(ErrorKind::Usage, "pass a {} through a pointer", type.name);
    return isPointer ? ArgumentRole::Array : ArgumentRole::Scalar;
}

KernelArgument interpret(const opencl::DeclaredArgument& declared, const KernelSource& source)
{
    if (declared.name == "in" && declared.type.find("image2d_t") != std::string::npos)
        return {declared.name, ArgumentRole::InImage};
    if (declared.space == Space::Local || declared.type == "sampler_t")
        throw Error(ErrorKind::Usage, "declare {} inside the kernel",
                    declared.space == Space::Local ? "local memory" : "a sampler");
    const std::optional<NumberType> type =
        numberTypeOf(source.resolveTypedef(std::string(trimmed(replaced(declared.type, "*", "")))));
    if (!type)
        throw Error(ErrorKind::Usage, "only numbers, vectors and pointers to them can be filled, and it is a {}",
                    declared.type);
    return {declared.name,
            roleOf(declared, *type),
            *type,
            declared.space == Space::Global && !declared.isConst,
            declared.space == Space::Constant,
            source.hintFor(declared.name)};
}

template <typename Number>
void storeAs(double number, std::byte* to)
{
    const auto converted = static_cast<Number>(number);
    std::memcpy(to, &converted, sizeof converted);
}

} // namespace

Range NumberType::range() const
{
    if (kind == Kind::Float) {
        const double max = bytes == 4 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
        return {-max, max};
    }
    const double end =
        std::ldexp(1, std::min(8 * bytes - int{kind == Kind::Signed}, std::numeric_limits<double>::digits));
    return {kind == Kind::Signed ? -end + double(bytes == 8) : 0, end - 1};
}

void NumberType::store(double number, std::byte* to) const
{
    const auto [min, max] = range();
    const bool isInRange = number >= min && number <= max;
    if (kind == Kind::Float ? !isInRange && std::isfinite(number) : !isInRange || number != std::floor(number))
        throw Error(ErrorKind::Usage, "{} does not fit its type, {}", number, name);
    if (kind == Kind::Float) {
        (bytes == 4 ? storeAs<float> : storeAs<double>)(number, to);
        return;
    }
    static_assert(std::endian::native == std::endian::little, "The low bytes must come first");
    const auto whole = static_cast<std::int64_t>(number);
    std::memcpy(to, &whole, bytes);
}

const opencl::DeclaredKernel& chooseKernel(std::span<const opencl::DeclaredKernel> kernels, const std::string* name)
{
    if (kernels.empty())
        throw Error(ErrorKind::Usage, "it has no function that is declared as a kernel");
    if (name)
        return findByName(kernels, "kernel", *name,
                          [](const opencl::DeclaredKernel& kernel) -> std::string_view { return kernel.name; });
    const opencl::DeclaredKernel* chosen = &kernels.front();
    std::vector<std::string_view> names;
    for (const opencl::DeclaredKernel& kernel : kernels) {
        if (std::ranges::count(kernel.arguments, "out", &opencl::DeclaredArgument::name) > 0) {
            chosen = &kernel;
            names.push_back(kernel.name);
        }
    }
    if (names.size() > 1)
        throw Error(ErrorKind::Usage, "it has several kernels, so say which with kernel=NAME: {}", joined(names, ", "));
    return *chosen;
}

std::vector<KernelArgument> argumentsOf(const opencl::DeclaredKernel& kernel, const KernelSource& source)
{
    if (std::ranges::count(kernel.arguments, "out", &opencl::DeclaredArgument::name) == 0)
        throw Error(ErrorKind::Usage, "{} needs an argument \"global float* out\" for its result", kernel.name);
    std::vector<KernelArgument> arguments;
    for (const opencl::DeclaredArgument& declared : kernel.arguments) {
        try {
            arguments.push_back(interpret(declared, source));
        } catch (const Error& error) {
            throw error.withContext(fmt::format("argument \"{}\"", declared.name));
        }
    }
    return arguments;
}

} // namespace ocellus::sandbox

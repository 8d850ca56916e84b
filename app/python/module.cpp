// ocellus._core: the C++ library as it is. The package beside it makes it Pythonic.

#include "app/python/buffers.h"

#include <ocellus/ocellus.h>
#include <pybind11/stl.h>

#include <atomic>
#include <thread>

namespace ocellus::python {
namespace {

namespace py = pybind11;

/// The thread that is ending the interpreter, once it is.
std::atomic<std::thread::id> exitingThread;

/// Stops a daemon thread for good if the interpreter is ending. Taking the GIL back would then abort the process.
struct ExitBarrier {
    ~ExitBarrier()
    {
        while (exitingThread != std::thread::id() && exitingThread != std::this_thread::get_id())
            std::this_thread::sleep_for(std::chrono::hours(1));
    }
};

using WithoutGil = py::call_guard<py::gil_scoped_release, ExitBarrier>;

/// For text that may hold a path, which need not be UTF-8.
py::object decoded(const std::string& text)
{
    return py::reinterpret_steal<py::object>(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

void bindErrors(py::module_& module)
{
    static std::array<py::handle, 3> types; // By api::Error::Kind, from 1
    const auto define = [&module](const std::string& name, const py::handle& bases, const char* help) {
        const py::handle type = PyErr_NewExceptionWithDoc(("ocellus." + name).c_str(), help, bases.ptr(), nullptr);
        module.attr(name.c_str()) = type;
        return type;
    };
    const py::handle base = define("Error", PyExc_Exception, "An error, with the command line's message.");
    const auto with = [base](const py::handle& builtin) { return py::make_tuple(base, builtin); };
    types = {define("FileError", with(PyExc_OSError), "An input cannot be read, or an output cannot be written."),
             define("UsageError", with(PyExc_ValueError), "A setting or an option is wrong."),
             define("DeviceError", with(PyExc_RuntimeError), "There is no such device, or it failed.")};
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const api::Error& error) {
            PyErr_SetObject(types.at(static_cast<std::size_t>(error.kind()) - 1).ptr(), decoded(error.what()).ptr());
        }
    });
}

void bindPipelines(py::module_& module)
{
    using Setting = api::SettingDescription;
    py::class_<Setting>(module, "SettingDescription")
        .def_readonly("name", &Setting::name)
        .def_readonly("help", &Setting::help)
        .def_readonly("allowed", &Setting::allowed)
        .def_readonly("default", &Setting::defaultValue)
        .def_readonly("choices", &Setting::choices)
        .def_property_readonly("kind", [](const Setting& setting) {
            constexpr std::array names{"number", "integer", "length", "flag", "choice",
                                       "text",   "weights", "image",  "file"};
            return names.at(static_cast<std::size_t>(setting.kind));
        });
    py::class_<api::OperationDescription>(module, "OperationDescription")
        .def_readonly("name", &api::OperationDescription::name)
        .def_readonly("summary", &api::OperationDescription::summary)
        .def_readonly("settings", &api::OperationDescription::settings)
        .def_readonly("takes_arguments", &api::OperationDescription::takesArguments);
    module.def("operations", api::operations);

    using Words = std::vector<std::pair<std::string, std::string>>;
    py::class_<api::Step>(module, "Step").def(py::init([](const std::string& operation, const Words& settings) {
        return api::Step(operation, {settings.begin(), settings.end()});
    }));
    py::class_<api::Pipeline>(module, "Pipeline")
        .def(py::init())
        .def_static("load", api::Pipeline::load)
        .def("then", &api::Pipeline::then);
}

void bindOptions(py::module_& module)
{
    using api::Options;
    py::class_<Options>(module, "Options")
        .def(py::init())
        .def_readwrite("series", &Options::series)
        .def_readwrite("channel", &Options::channel)
        .def_readwrite("time", &Options::time)
        .def_readwrite("axes", &Options::axes)
        .def_readwrite("first_frame", &Options::firstFrame)
        .def_readwrite("end_frame", &Options::endFrame)
        .def_readwrite("keep_going", &Options::keepsGoing)
        .def_readwrite("pixel_size", &Options::pixelSize)
        .def_readwrite("unit", &Options::unit)
        .def_readwrite("frame_rate", &Options::frameRate)
        .def_readwrite("score_limit", &Options::scoreLimit)
        .def_readwrite("region", &Options::regions)
        .def_readwrite("leave_out", &Options::excludedRegions)
        .def_readwrite("drop_cut", &Options::excludesOnEdges)
        .def_readwrite("filter", &Options::filters)
        .def_readwrite("count_line", &Options::countingLines)
        .def_readwrite("group", &Options::groups)
        .def_readwrite("group_by_folder", &Options::groupsByFolder)
        .def_readwrite("compare", &Options::comparedColumns)
        .def_readwrite("allow_kernels", &Options::allowsKernels)
        .def_readwrite("allow_checksum", &Options::allowedChecksums)
        .def_readwrite("save", &Options::files)
        .def_readwrite("csv_style", &Options::csvStyle)
        .def_readwrite("image", &Options::keepsImage)
        .def("set_voxel_size", [](Options& options, double x, double y, std::optional<double> z) {
            options.voxelSize = {x, y, z};
        });
}

/// In the order of the fields of the package's Frame.
py::tuple fieldsOf(const api::FrameInfo& frame)
{
    py::object voxelSize = py::none();
    if (const std::optional<api::VoxelSize>& size = frame.voxelSize)
        voxelSize = size->z ? py::make_tuple(*size->z, size->y, size->x) : py::make_tuple(size->y, size->x);
    py::list channels;
    for (const std::string& name : frame.channels)
        channels.append(decoded(name));
    py::list automatic;
    for (const auto& [step, setting, value] : frame.automatic)
        automatic.append(py::make_tuple(step, setting, value));
    return py::make_tuple(decoded(frame.source), frame.index, frame.time, decoded(frame.group), voxelSize, channels,
                          automatic, frame.motion, frame.tiles);
}

template <typename Item, typename Convert>
py::list listOf(const std::vector<Item>& items, Convert convert)
{
    py::list list;
    for (const Item& item : items)
        list.append(convert(item));
    return list;
}

void bindResults(py::module_& module)
{
    using api::Result;
    py::class_<api::Array>(module, "Array", py::buffer_protocol()).def(py::init(&arrayFrom)).def_buffer(&bufferInfoOf);
    const auto tableOf = [](const api::Table& table) {
        return py::make_tuple(table.name, listOf(table.columns, [](const api::Column& column) {
                                  return py::make_tuple(column.name, column.values, column.offsets);
                              }));
    };
    py::class_<Result>(module, "Result")
        .def("frames", [](const Result& result) { return listOf(result.frames, fieldsOf); })
        .def("tables", [tableOf](const Result& result) { return listOf(result.tables, tableOf); })
        .def("warnings", [](const Result& result) { return listOf(result.warnings, decoded); })
        .def("image", [](const Result& result) { return result.image(); })
        .def(
            "labels", [](const Result& result) { return result.labels(); }, WithoutGil());
}

void bindSessions(py::module_& module)
{
    // The package waits in short turns, between which Python handles Ctrl-C.
    py::class_<api::ResultStream>(module, "ResultStream")
        .def(
            "wait", [](const api::ResultStream& stream) { return stream.waitFor(std::chrono::milliseconds(50)); },
            WithoutGil())
        .def("next", &api::ResultStream::next)
        .def("cancel", &api::ResultStream::cancel);

    // The package closes its sessions. A destructor would wait forever in a forked process, which has no threads.
    py::class_<api::Session, std::unique_ptr<api::Session, py::nodelete>>(module, "Session")
        .def(py::init<std::string, std::string>())
        .def("start", &api::Session::start)
        .def("frames", &api::Session::frames)
        .def("close", &api::Session::close, WithoutGil());

    module.def(
        "devices",
        [] {
            std::vector<std::tuple<int, std::string, std::string, std::string, std::string, std::size_t>> all;
            for (const auto& [index, name, type, platform, driver, memory] : api::devices())
                all.emplace_back(index, name, type, platform, driver, memory);
            return all;
        },
        WithoutGil());
    module.def("prepare_for_exit", [] {
        exitingThread = std::this_thread::get_id();
        stopReleasingBuffers();
    });
}

} // namespace
} // namespace ocellus::python

PYBIND11_MODULE(_core, module) // NOLINT(readability-identifier-naming, misc-const-correctness): pybind11's own code
{
    using namespace ocellus::python;
    module.attr("version") = ocellus::api::version();
    bindErrors(module);
    bindPipelines(module);
    bindOptions(module);
    bindResults(module);
    bindSessions(module);
}

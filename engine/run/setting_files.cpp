#include "engine/run/setting_files.h"

#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/io/file_type.h"
#include "engine/io/npy_reader.h"

namespace ocellus {

Matrix readWeights(const std::string& path)
{
    return whileReading(path, [&] {
        const InputFile file(path);
        if (typeOfFile(file) == FileType::Npy)
            return readNpyMatrix(file);
        constexpr std::size_t largestText = 128'000'000;
        const std::string text = decodeText(file.all(largestText));
        if (text.find('\0') != std::string::npos)
            throw Error(Fault::Usage, "weights must be text, such as CSV, or a .npy file");
        return parseMatrix(text);
    });
}

Pipeline withFilesRead(Pipeline pipeline)
{
    for (Step& step : pipeline) {
        for (const Setting& setting : step.operation->settings) {
            const auto* file = std::get_if<FileName>(&step.settings.valueOf(setting));
            try {
                if (file && step.enabled)
                    step.settings.set(setting, readWeights(file->path));
            } catch (const Error& error) {
                throw error.within(setting.name)
                    .inStep(static_cast<int>(&step - pipeline.data()), step.operation->name);
            }
        }
    }
    return pipeline;
}

std::vector<std::string> filesNamedBy(const Pipeline& pipeline)
{
    std::vector<std::string> paths;
    for (const Step& step : pipeline) {
        for (const Setting& setting : step.operation->settings) {
            if (const auto* file = std::get_if<FileName>(&step.settings.valueOf(setting)))
                paths.push_back(file->path);
        }
    }
    return paths;
}

} // namespace ocellus

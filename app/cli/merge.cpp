#include "engine/shards/merge.h"

#include "app/cli/commands.h"

namespace ocellus::cli {

void mergeParts(const std::vector<std::string>& parts, const batch::Outputs& tables, const std::string& csvStyle,
                const std::stop_token& stop)
{
    if (tables.framePaths().empty())
        throw Error(ErrorKind::Usage, "merge needs an output, such as --results.");
    if (const std::optional<shards::MergeResult> merged = shards::merge({parts, tables, csvStyleNamed(csvStyle)}, stop))
        checkNoneSkipped(merged->skipped, merged->frames);
}

} // namespace ocellus::cli

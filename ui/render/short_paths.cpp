#include "ui/render/short_paths.h"

#include <QDir>

#include <algorithm>
#include <set>

namespace ocellus::render {
namespace {

QString cleanPathOf(const std::string& path)
{
    return QDir::cleanPath(QString::fromStdString(path));
}

bool staysUnderWorkingFolder(const QString& path)
{
    return QDir::isRelativePath(path) && path.section('/', 0, 0) != "..";
}

/// Omits the home folder, whose name would reveal the user's.
QStringList componentsOf(const QString& path)
{
    QString whole = QDir::cleanPath(QDir::current().absoluteFilePath(path)) + '/';
    if (const QString home = QDir::homePath() + '/'; whole.startsWith(home))
        whole.remove(0, home.size());
    return whole.split('/', Qt::SkipEmptyParts);
}

} // namespace

ShortPaths::ShortPaths(std::span<const std::string> paths)
{
    std::set<QString> distinct;
    std::ptrdiff_t deepest = 1;
    const QStringList first = paths.empty() ? QStringList() : componentsOf(cleanPathOf(paths.front()));
    shared_ = first.size();
    for (const std::string& path : paths) {
        const QStringList components = componentsOf(cleanPathOf(path));
        distinct.insert(components.join('/'));
        deepest = std::max<std::ptrdiff_t>(deepest, components.size());
        shared_ = std::min<std::ptrdiff_t>(shared_, std::ranges::mismatch(first, components).in1 - first.begin());
    }
    const auto tellsFilesApart = [&] {
        std::set<std::string> names;
        for (const std::string& path : paths)
            names.insert(of(path));
        return names.size() >= distinct.size();
    };
    while (depth_ < deepest && !tellsFilesApart())
        ++depth_;
}

std::string ShortPaths::of(const std::string& path) const
{
    const QString clean = cleanPathOf(path);
    if (staysUnderWorkingFolder(clean))
        return clean.toStdString();
    const QStringList components = componentsOf(clean);
    if (components.isEmpty())
        return ".";
    return components.last(std::clamp<std::ptrdiff_t>(components.size() - shared_, 1, depth_)).join('/').toStdString();
}

} // namespace ocellus::render

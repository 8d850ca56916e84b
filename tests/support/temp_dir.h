#pragma once

#include "engine/data/image.h"

#include <QTemporaryDir>

namespace ocellus::test {

/// A temporary folder, with helpers to write and read files. Its name has spaces, a percent sign, a colon and non-ASCII
/// letters, to expose careless path handling.
class TempDir {
public:
    TempDir();

    QString folder() const { return folder_.path(); }
    std::string path(const QString& name) const { return folder_.filePath(name).toStdString(); }

    /// All three return the path.
    std::string write(const QString& name, const QByteArray& bytes) const;
    std::string write(const QString& name, const Image& image) const;
    std::string write(const QString& name, const std::vector<Image>& frames) const;

    /// A TIFF whose page n is one pixel of the value n.
    std::string writeNumberedPages(const QString& name, int pages, const QString& description) const;

    QByteArray read(const QString& name) const;
    Image readImage(const QString& name, int frame = 0) const;

    /// The names of all entries, including hidden ones.
    QStringList names() const;

private:
    QTemporaryDir folder_;
};

QByteArray readFile(const QString& path);

} // namespace ocellus::test

#include "app/application.h"

#include <QApplication>
#include <QDirListing>
#include <QFontDatabase>
#include <QSslConfiguration>
#include <QThreadPool>

#include <array>

namespace Pilothouse {
namespace {

/// The portable build brings its own typeface. Elsewhere this does nothing.
void loadBundledFonts()
{
    const QString folder = QCoreApplication::applicationDirPath() + u"/pilothouse-fonts"_s;
    for (const QDirListing::DirEntry &font : QDirListing(folder, {u"*.otf"_s}))
        QFontDatabase::addApplicationFont(font.filePath());
}

} // namespace

std::unique_ptr<QCoreApplication> makeApplication(Job::Display display)
{
    // Qt is given arguments of its own, so that it does not act on ours. They must outlive the application.
    static std::array<std::string, 3> words{"pilothouse", "-platform", "offscreen"};
    static std::array<char *, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
    static int argc = display == Job::Display::Offscreen ? 3 : 1;
    if (display == Job::Display::None)
        return std::make_unique<QCoreApplication>(argc, argv.data());

    auto application = std::make_unique<QApplication>(argc, argv.data());
    // Qt's first use of TLS reads every CA of the system, which can go on while the fonts load.
    QThreadPool::globalInstance()->start([] { std::ignore = QSslConfiguration::defaultConfiguration(); });
    QApplication::setQuitOnLastWindowClosed(false);
    QApplication::setDesktopFileName(u"pilothouse"_s);
    loadBundledFonts();
    return application;
}

} // namespace Pilothouse

#include "ui/pages/repository/editor.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QUrl>

namespace Pilothouse {
namespace {

const QString fileMark = u"{file}"_s;

bool isOneOf(const QString &program, const QString &names)
{
    return names.split(u' ').contains(QFileInfo(program).fileName());
}

QStringList argumentsFor(const QString &program)
{
    if (isOneOf(program, u"code code-insiders codium cursor"_s))
        return {u"--goto"_s, u"{file}:{line}"_s};
    if (isOneOf(program, u"subl zed zeditor hx helix qtcreator"_s))
        return {u"{file}:{line}"_s};
    if (isOneOf(program, u"kate kwrite idea goland pycharm clion"_s))
        return {u"--line"_s, u"{line}"_s, fileMark};
    return {u"+{line}"_s, fileMark};
}

} // namespace

QStringList editorCommand(const QString &editor, const QString &file, int line)
{
    QStringList words = QProcess::splitCommand(editor);
    if (!editor.contains(fileMark)) {
        words += argumentsFor(words.value(0));
        if (isOneOf(words.first(), u"vi vim nvim nano pico micro hx helix kak joe mcedit editor"_s))
            words = QStringList{u"x-terminal-emulator"_s, u"-e"_s} + words;
    }
    for (QString &word : words)
        word.replace(u"{line}"_s, QString::number(std::max(line, 1))).replace(fileMark, file);
    return words;
}

Result<> openInEditor(const QString &editor, const QString &file, int line)
{
    const QString advice = u"Name your editor with --editor, or under \"options\" in the settings file."_s;
    for (const QString &choice : {editor, qEnvironmentVariable("VISUAL"), qEnvironmentVariable("EDITOR")}) {
        if (choice.trimmed().isEmpty())
            continue;
        const QStringList command = editorCommand(choice, file, line);
        if (QProcess::startDetached(command.first(), command.sliced(1)))
            return {};
        return failure(Error::Kind::BadInput, u"%1 was not found or cannot be run."_s.arg(command.first()), advice);
    }
    // The desktop would run a launcher or a script, and a repository can name any file as a resource.
    static const QRegularExpression manifest(uR"(\.(yaml|yml|json)\z)"_s);
    if (file.contains(manifest) && QDesktopServices::openUrl(QUrl::fromLocalFile(file)))
        return {};
    return failure(Error::Kind::BadInput, u"There is no editor to open %1 in."_s.arg(file), advice);
}

} // namespace Pilothouse

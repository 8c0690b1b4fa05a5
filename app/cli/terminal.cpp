#include "app/cli/terminal.h"

#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <iostream>
#include <unistd.h>

namespace Pilothouse {
namespace {

bool namesContexts = false;

std::string asLines(const QString &text)
{
    return printable(text.endsWith(u'\n') ? text : text + u'\n').toStdString();
}

} // namespace

int exitStatusFor(const Result<Exit> &result)
{
    if (!result)
        tell(u"pilothouse: "_s + forDisplay(result.error().text()));
    else if (!std::cout)
        tell(u"pilothouse: The output could not be written."_s);
    else
        return std::to_underlying(*result);
    return 2;
}

void print(const QString &text)
{
    std::cout << asLines(text) << std::flush;
}

void tell(const QString &text)
{
    std::cerr << asLines(text);
}

void tellAbout(const QString &context, const QString &text)
{
    tell(namesContexts ? u"%1: %2"_s.arg(context, text) : text);
}

void startNamingContexts()
{
    namesContexts = true;
}

void showPassing(const QString &text)
{
    if (isatty(STDERR_FILENO) == 1)
        std::cerr << "\033[K" << oneLine(text).toStdString() << '\r';
}

void printJson(const QJsonDocument &document)
{
    print(QString::fromUtf8(document.toJson()));
}

void printBytes(const QByteArray &bytes)
{
    std::cout << std::string_view(bytes.constData(), bytes.size()) << std::flush;
}

void printTable(const QList<QStringList> &rows)
{
    QList<qsizetype> widths(rows.value(0).size());
    for (const QStringList &row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row.at(column).size());
    }
    for (const QStringList &row : rows) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column)
            line += row.at(column).leftJustified(widths.at(column) + 2);
        print(line.trimmed());
    }
}

bool hasTerminal()
{
    return isatty(STDIN_FILENO) == 1;
}

bool confirm(const QString &question)
{
    if (!hasTerminal())
        return false;
    std::cerr << printable(question).toStdString() << " [y/N] ";
    std::string answer;
    std::getline(std::cin, answer);
    return answer == "y" || answer == "yes";
}

} // namespace Pilothouse

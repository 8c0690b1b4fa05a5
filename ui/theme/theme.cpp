#include "ui/theme/theme.h"

#include "core/base/files.h"

#include <QApplication>
#include <QPalette>
#include <QStyleHints>

// Outside any namespace, as Qt's resource macro demands.
static void loadResources()
{
    Q_INIT_RESOURCE(resources);
}

namespace Pilothouse {
namespace {

constexpr Theme lightTheme{
    .chrome = {0xf5, 0xf6, 0xf8},
    .surface = {0xff, 0xff, 0xff},
    .canvas = {0xfa, 0xfb, 0xfc},
    .border = {0xdc, 0xe0, 0xe6},
    .text = {0x1b, 0x21, 0x2c},
    .muted = {0x62, 0x6c, 0x7c},
    .accent = {0x25, 0x5f, 0xdb},
    .selection = {0xe3, 0xec, 0xfd},
    .good = {0x1a, 0x7f, 0x4b},
    .bad = {0xcf, 0x2b, 0x36},
    .warning = {0xae, 0x62, 0x00},
    .change = {0x7a, 0x45, 0xd0},
};

constexpr Theme darkTheme{
    .chrome = {0x14, 0x17, 0x1d},
    .surface = {0x1c, 0x20, 0x28},
    .canvas = {0x17, 0x1a, 0x21},
    .border = {0x30, 0x36, 0x42},
    .text = {0xe4, 0xe8, 0xef},
    .muted = {0x94, 0x9e, 0xaf},
    .accent = {0x6a, 0x9e, 0xff},
    .selection = {0x24, 0x34, 0x52},
    .good = {0x4c, 0xc3, 0x85},
    .bad = {0xff, 0x70, 0x78},
    .warning = {0xea, 0xa9, 0x45},
    .change = {0xb9, 0x94, 0xff},
};

const Theme *currentTheme = &lightTheme;

QPalette paletteFor(const Theme &theme)
{
    QPalette palette(theme.surface, theme.chrome);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText,
                            QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, tinted(theme.surface, theme.muted, 0.7F));
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::Highlight, theme.selection);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Accent, theme.accent);
    return palette;
}

QString styleSheetFor(const Theme &theme)
{
    const std::pair<QString, QColor> colors[] = {
        {u"@chrome"_s, theme.chrome},
        {u"@surface"_s, theme.surface},
        {u"@border"_s, theme.border},
        {u"@text"_s, theme.text},
        {u"@muted"_s, theme.muted},
        {u"@accent"_s, theme.accent},
        {u"@selection"_s, theme.selection},
        {u"@good"_s, theme.good},
        {u"@bad"_s, theme.bad},
        {u"@warning"_s, theme.warning},
        {u"@hover"_s, tinted(theme.surface, theme.muted, 0.12F)},
        {u"@faint"_s, tinted(theme.surface, theme.muted, 0.6F)},
        {u"@caution"_s, tinted(theme.surface, theme.warning, 0.13F)},
    };
    QString sheet = QString::fromUtf8(readFile(u":/style.qss"_s).value_or(QByteArray()));
    for (const auto &[name, color] : colors)
        sheet.replace(name, color.name());
    return sheet;
}

} // namespace

const Theme &Theme::current()
{
    return *currentTheme;
}

void Theme::apply(Appearance appearance)
{
    loadResources();
    const bool systemIsDark = QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    const bool dark = appearance == Appearance::Dark || (appearance == Appearance::System && systemIsDark);
    currentTheme = dark ? &darkTheme : &lightTheme;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(u"Fusion"_s);
        QApplication::setFont(interfaceFont());
    }
    QApplication::setPalette(paletteFor(*currentTheme));
    qApp->setStyleSheet(styleSheetFor(*currentTheme));
}

QColor Theme::colorOf(State state) const
{
    switch (state) {
    case State::Failed:
        return bad;
    case State::Blocked:
        return warning;
    case State::Drifted:
        return change;
    case State::Pending:
        return accent;
    case State::Ready:
        return good;
    case State::Suspended:
    case State::Skipped:
        break;
    }
    return muted;
}

QColor tinted(const QColor &base, const QColor &color, float amount)
{
    return QColor::fromRgbF(std::lerp(base.redF(), color.redF(), amount),
                            std::lerp(base.greenF(), color.greenF(), amount),
                            std::lerp(base.blueF(), color.blueF(), amount));
}

QFont interfaceFont(int pixelSize, QFont::Weight weight)
{
    QFont font(QStringList{u"Inter"_s, u"sans-serif"_s});
    font.setPixelSize(pixelSize);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

QFont codeFont()
{
    QFont font = interfaceFont(12);
    font.setFamilies({u"monospace"_s});
    return font;
}

} // namespace Pilothouse

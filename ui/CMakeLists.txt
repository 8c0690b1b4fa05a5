# The shell and the widgets link no controller, and so cannot name one.
pilothouse_library(pilothouse_ui EXCEPT ^pages/)
qt_add_resources(compiled_resources ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
target_sources(pilothouse_ui PRIVATE ${compiled_resources})
find_package(KF6SyntaxHighlighting REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(VTerm REQUIRED IMPORTED_TARGET vterm)
target_link_libraries(pilothouse_ui
    PUBLIC pilothouse_core Qt6::Widgets
    PRIVATE KF6::SyntaxHighlighting PkgConfig::VTerm Qt6::DBus Qt6::Svg
)
target_precompile_headers(pilothouse_ui PRIVATE
    ${pilothouse_common_headers} <QBoxLayout> <QLabel> <QPainter> <QPushButton> <QTreeView>
)

add_subdirectory(pages)

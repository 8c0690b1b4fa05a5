find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc)
find_library(GRAPHVIZ_DOT_LAYOUT gvplugin_dot_layout PATH_SUFFIXES graphviz REQUIRED)

pilothouse_library(pilothouse_ui
    activity/activitymodel.cpp activity/activitymodel.h
    activity/activitypage.cpp activity/activitypage.h
    checkout/changesview.cpp checkout/changesview.h
    checkout/checkoutpage.cpp checkout/checkoutpage.h
    checkout/checkoutpanel.cpp checkout/checkoutpanel.h
    checkout/checkouttext.cpp checkout/checkouttext.h
    checkout/editor.cpp checkout/editor.h
    checkout/optionsdialog.cpp checkout/optionsdialog.h
    checkout/repository.cpp checkout/repository.h
    checkout/repositorybar.cpp checkout/repositorybar.h
    checkout/startscreen.cpp checkout/startscreen.h
    dockercfg/chainview.cpp dockercfg/chainview.h
    dockercfg/pullsecretspage.cpp dockercfg/pullsecretspage.h
    kmssecrets/kmspage.cpp kmssecrets/kmspage.h
    kustomizations/applychoices.cpp kustomizations/applychoices.h
    kustomizations/applyconfirmation.cpp kustomizations/applyconfirmation.h
    kustomizations/applypanel.cpp kustomizations/applypanel.h
    kustomizations/applytext.cpp kustomizations/applytext.h
    kustomizations/graphimage.cpp kustomizations/graphimage.h
    kustomizations/graphitems.cpp kustomizations/graphitems.h
    kustomizations/graphlayout.cpp kustomizations/graphlayout.h
    kustomizations/graphpane.cpp kustomizations/graphpane.h
    kustomizations/graphscene.cpp kustomizations/graphscene.h
    kustomizations/graphshape.cpp kustomizations/graphshape.h
    kustomizations/graphview.cpp kustomizations/graphview.h
    kustomizations/kustomizationspage.cpp kustomizations/kustomizationspage.h
    overview/inspector.cpp overview/inspector.h
    overview/overviewpage.cpp overview/overviewpage.h
    page/actionbar.cpp page/actionbar.h
    page/automaticpreview.cpp page/automaticpreview.h
    page/automaticswitch.cpp page/automaticswitch.h
    page/batchpanel.cpp page/batchpanel.h
    page/consent.cpp page/consent.h
    page/controllerpage.cpp page/controllerpage.h
    page/dependentsview.cpp page/dependentsview.h
    page/detailpanel.cpp page/detailpanel.h
    page/detailtabs.cpp page/detailtabs.h
    page/detailtext.cpp page/detailtext.h
    page/feednotice.cpp page/feednotice.h
    page/jobboard.cpp page/jobboard.h
    page/logsview.cpp page/logsview.h
    page/namespacechoice.cpp page/namespacechoice.h
    page/objectsummary.cpp page/objectsummary.h
    page/page.cpp page/page.h
    page/rowfilter.h
    page/rowmodel.cpp page/rowmodel.h
    page/rowtable.cpp page/rowtable.h
    page/settingsdialog.cpp page/settingsdialog.h
    pods/comparisonview.cpp pods/comparisonview.h
    pods/consullock.cpp pods/consullock.h
    pods/podspage.cpp pods/podspage.h
    widgets/banner.cpp widgets/banner.h
    widgets/celldelegate.cpp widgets/celldelegate.h
    widgets/confirmation.cpp widgets/confirmation.h
    widgets/documentview.cpp widgets/documentview.h
    widgets/findbar.cpp widgets/findbar.h
    widgets/label.cpp widgets/label.h
    widgets/livetable.cpp widgets/livetable.h
    widgets/noticescreen.cpp widgets/noticescreen.h
    widgets/stateglyph.cpp widgets/stateglyph.h
    widgets/theme.cpp widgets/theme.h
    widgets/throttle.cpp widgets/throttle.h
    window/contextcolor.cpp window/contextcolor.h
    window/contextpicker.cpp window/contextpicker.h
    window/editmenu.cpp window/editmenu.h
    window/filemenu.cpp window/filemenu.h
    window/gomenu.cpp window/gomenu.h
    window/history.h
    window/lockbutton.cpp window/lockbutton.h
    window/mainwindow.cpp window/mainwindow.h
    window/namespacepicker.cpp window/namespacepicker.h
    window/notifier.cpp window/notifier.h
    window/pagestack.cpp window/pagestack.h
    window/palette.cpp window/palette.h
    window/paletteentries.cpp window/paletteentries.h
    window/preferences.h
    window/sessionbar.cpp window/sessionbar.h
    window/shortcutsheet.cpp window/shortcutsheet.h
    window/sidebar.cpp window/sidebar.h
    window/signinbanner.cpp window/signinbanner.h
    window/statustext.cpp window/statustext.h
    window/viewmenu.cpp window/viewmenu.h
    window/windows.cpp window/windows.h
    window/workspace.h
)
qt_add_resources(compiled_resources ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
target_sources(pilothouse_ui PRIVATE ${compiled_resources})
target_link_libraries(pilothouse_ui
    PUBLIC pilothouse_core pilothouse_kustomizations Qt6::Widgets
    PRIVATE pilothouse_dockercfg pilothouse_kmssecrets pilothouse_pods
        Qt6::DBus Qt6::Svg PkgConfig::Graphviz ${GRAPHVIZ_DOT_LAYOUT}
)
target_precompile_headers(pilothouse_ui PRIVATE
    ${pilothouse_common_headers} <QBoxLayout> <QLabel> <QPainter> <QPushButton> <QTreeView>
)

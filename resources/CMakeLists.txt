# What a desktop and a shell need beside the program.
add_custom_command(OUTPUT pilothouse.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:pilothouse> -DVERSION=${PROJECT_VERSION}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/desktop/manpage.cmake
    DEPENDS pilothouse desktop/manpage.cmake desktop/pilothouse.1.in
)
add_custom_target(manpage ALL DEPENDS pilothouse.1)

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pilothouse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES desktop/pilothouse.desktop DESTINATION ${data}/applications)
install(FILES desktop/local.pilothouse.Pilothouse.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES icons/pilothouse.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES desktop/completion.bash DESTINATION ${data}/bash-completion/completions RENAME pilothouse)
install(FILES desktop/completion.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _pilothouse)
install(FILES bip39/README.md DESTINATION ${data}/doc/pilothouse/licenses RENAME bip39)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${data}/doc/pilothouse)
install(DIRECTORY ../docs DESTINATION ${data}/doc/pilothouse)

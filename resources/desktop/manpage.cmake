# Fills the man page with the program's own help, so that the two cannot differ.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "^[^\n]*\n\n" "" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REGEX REPLACE "(^|\n)(Commands|Options|Exit status):\n" "\\1.SS \\2\n.nf\n" HELP "${help}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/pilothouse.1.in pilothouse.1 @ONLY)
file(TOUCH pilothouse.1)

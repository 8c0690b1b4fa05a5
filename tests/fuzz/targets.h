#pragma once

#include <QByteArray>

/// Gives any bytes to one parser, and ends the program if the result breaks one of that parser's promises.
using FuzzTarget = void (*)(const QByteArray &input);

/// By the name of its folder of seeds. Null if there is none.
FuzzTarget fuzzTarget(const QByteArray &name);

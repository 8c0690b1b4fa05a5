#pragma once

#include "controllers/kustomizations/kustomize/builtobject.h"
#include "controllers/kustomizations/sops/decrypter.h"

// The two moments at which Flux decrypts. What the user has no key for stays as it is.
namespace Pilothouse::Flux {

/// Before the build: patches, and the files of Secret generators. \a tree is what \a inputs were read from.
Result<Inputs> withFilesDecrypted(const Inputs &inputs, SourceTree tree, Decrypter &decrypter, const StopToken &stop);

/// After it: whole objects, and those values of a Secret that are encrypted files.
Result<QList<BuiltObject>> withObjectsDecrypted(QList<BuiltObject> objects, Decrypter &decrypter,
                                                const StopToken &stop);

} // namespace Pilothouse::Flux

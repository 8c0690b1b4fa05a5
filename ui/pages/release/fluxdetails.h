#pragma once

namespace Pilothouse {

class DetailPanel;
class Repository;
class Session;

/// Gives \a panel the tab of a Helm release, and leads from a failure to the repository's files.
void addFluxDetails(Session &session, Repository &repository, DetailPanel &panel);

} // namespace Pilothouse

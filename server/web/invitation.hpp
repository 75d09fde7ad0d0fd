#pragma once

#include "protocol/address.hpp"
#include "protocol/handshake.hpp"
#include "server/gate.hpp"

namespace oriel::server::web {

/// Logs how to get a browser to the daemon: the `ssh -L` line, if it is on loopback and was started
/// over SSH or by Slurm, and the links. Their tokens are shown only on a terminal, never in a log
/// file.
void log_invitation(Address address, const Tokens& tokens, const Gate& gate);

}  // namespace oriel::server::web

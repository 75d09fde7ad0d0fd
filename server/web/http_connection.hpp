#pragma once

#include "server/byte_stream.hpp"
#include "server/daemon.hpp"

namespace oriel::server::web {

/// Answers requests, or serves a viewer's WebSocket, until the peer leaves or the stream's context
/// is destroyed. One that `lacks_tls` is told the daemon's health and nothing else.
void serve_http(ByteStream stream, Daemon& daemon, bool lacks_tls);

/// A whole response, for a connection whose request is not going to be read.
Bytes refusal_as_http(const Error& error);

}  // namespace oriel::server::web

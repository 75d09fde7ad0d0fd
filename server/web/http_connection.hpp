#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "server/daemon.hpp"

namespace oriel::server::web {

/// What HTTP is spoken over. TLS belongs in this type: Beast takes a minute to compile for each
/// type of stream, so there must be only one.
using ByteStream = boost::asio::ip::tcp::socket;

/// Answers requests, or serves a viewer's WebSocket, until the peer leaves or the stream's context
/// is destroyed.
void serve_http(ByteStream stream, Daemon& daemon);

}  // namespace oriel::server::web

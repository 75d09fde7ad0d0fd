#pragma once

#include "protocol/file_descriptor.hpp"
#include "server/daemon.hpp"

namespace boost::asio {
class io_context;
}

namespace oriel::server {

/// Serves an accepted TCP socket on `io`, until the client leaves or `io` is destroyed.
void start_connection(boost::asio::io_context& io, FileDescriptor socket, bool ipv6,
                      Daemon& daemon);

}  // namespace oriel::server

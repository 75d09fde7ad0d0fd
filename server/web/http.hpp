// What the daemon answers over HTTP, with no socket in it. For the network thread only.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "server/daemon.hpp"

namespace oriel::server::web {

struct HttpRequest {
  std::string method;
  std::string target;
  // Headers; empty if absent.
  std::string host;
  std::string forwarded_host;
  std::string origin;
  std::string authorization;
  std::string if_none_match;
  /// It has one of the headers that proxies add.
  bool proxied = false;
  bool encrypted = false;
  /// It is not encrypted, and the daemon requires that of its sender.
  bool lacks_tls = false;
};

struct HttpResponse {
  unsigned status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  std::string cache_control = "no-store";
  std::vector<std::pair<std::string, std::string>> headers;

  /// With the status that suits the error, and its text.
  static HttpResponse from(const Error& error);
};

using Respond = std::function<void(HttpResponse)>;
/// A query's keys and values in their order, with escapes undone.
using Query = std::vector<std::pair<std::string, std::string>>;

/// Calls `respond` once: at once, or later if what this returns still lives. That must not be
/// destroyed within the call.
std::shared_ptr<void> answer(Daemon& daemon, const HttpRequest& request, const Respond& respond);

/// Throws unless the request may become a viewer's WebSocket.
void check_upgrade(const Daemon& daemon, const HttpRequest& request);

/// Prometheus's text format, without the daemon's own counts for a token of one scene.
std::string metrics_text(Daemon& daemon, const Grant& grant);

/// As `answer`, for `/snapshot.png` and `/snapshot.jpg`. Throws for a bad query.
std::shared_ptr<void> take_snapshot(Daemon& daemon, const Grant& grant, const Query& query,
                                    bool png, const Respond& respond);

}  // namespace oriel::server::web

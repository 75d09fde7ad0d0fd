#include "server/web/http.hpp"

#include <algorithm>

#include "protocol/address.hpp"
#include "protocol/text.hpp"
#include "server/access.hpp"
#include "server/replicas/replica.hpp"
#include "server/web/files.hpp"

namespace oriel::server::web {
namespace {

/// Nothing comes from elsewhere, and no text can become a script. Framing is allowed, for
/// notebooks: a page that frames the viewer can do nothing without a token.
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "font-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'";

std::string decoded(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  if (std::optional<std::string> result = percent_decoded(spaced)) return std::move(*result);
  throw Error(ErrorCode::malformed, "query", "a % must be followed by two hexadecimal digits");
}

Query parse_query(std::string_view text) {
  Query query;
  while (!text.empty()) {
    const auto [parameter, rest] = split(text, '&');
    const auto [key, value] = split(parameter, '=');
    if (!parameter.empty()) query.emplace_back(decoded(key), decoded(value));
    text = rest;
  }
  return query;
}

/// Any token will do, as a Bearer header or as the query's `token`, which this takes out.
Grant authorize(const Daemon& daemon, const HttpRequest& request, Query& query) {
  const auto [scheme, bearer] = split(request.authorization, ' ');
  std::string token(case_folded(scheme) == "bearer" ? bearer : "");
  for (const auto& [key, value] : query) {
    if (key == "token") token = value;
  }
  std::erase_if(query, [](const auto& parameter) { return parameter.first == "token"; });
  if (std::optional<Grant> grant = grant_of(token, daemon.tokens)) return std::move(*grant);
  throw Error(ErrorCode::unauthorized, "token",
              "send the edit or the view token, as \"Authorization: Bearer TOKEN\"");
}

/// A web site can point its own name at this machine, and its pages are then of the daemon's
/// origin. Under TLS the browser sees through that, and so it does behind a proxy that ends TLS.
/// Any other proxy decides for itself which names it serves.
void check_route(const Daemon& daemon, const HttpRequest& request) {
  if (request.lacks_tls) {
    throw Error(ErrorCode::forbidden, "", "this daemon requires TLS: use https://");
  }
  if (request.encrypted || request.proxied || request.origin.starts_with("https://") ||
      daemon.gate.knows_host(case_folded(request.host))) {
    return;
  }
  throw Error(ErrorCode::forbidden, "Host",
              in_quotes(request.host) +
                  " is not a name of this daemon; give it to `oriel serve "
                  "--allow-host`, or have the proxy send X-Forwarded-For");
}

HttpResponse file_at(std::string_view path, const HttpRequest& request) {
  const std::vector<File>& files = viewer_files();
  const auto file = std::ranges::find(files, path == "/" ? "/index.html" : path, &File::path);
  if (file == files.end()) throw Error(ErrorCode::unknown_name, "", "there is no such page");
  const bool cached = request.if_none_match.find(file->etag) != std::string::npos;
  // The browser asks each time, so it never mixes the files of two versions of the daemon.
  return {
      .status = cached ? 304U : 200U,
      .content_type = std::string(file->content_type),
      .body = std::string(cached ? "" : file->content),
      .cache_control = "no-cache",
      .headers = {{"ETag", std::string(file->etag)}, {"Content-Security-Policy", kContentPolicy}}};
}

HttpResponse health(const Daemon& daemon) {
  // This page is open, so it does not say whom the replica follows.
  if (daemon.replica != nullptr && !daemon.replica->caught_up()) {
    return {.status = 503, .body = "the replica is catching up\n"};
  }
  if (daemon.render.device_if_started() == nullptr) {
    return {.status = 503, .body = "the device has not started\n"};
  }
  const RenderThread::Condition device = daemon.render.condition();
  if (device.lost) return {.status = 503, .body = "the device is lost\n"};
  if (device.busy > daemon.limits.time(Limit::stuck_time)) {
    return {.status = 503, .body = "the device is stuck: a draw has outlasted stuck_time\n"};
  }
  return {.body = "ok\n"};
}

/// A proxy may leave the port out of the host that it passes on.
bool is_host(std::string_view authority, std::string_view host) {
  if (host.empty() || !authority.starts_with(host)) return false;
  return authority.size() == host.size() || authority[host.size()] == ':';
}

unsigned status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::unauthorized:
      return 401;
    case ErrorCode::forbidden:
      return 403;
    case ErrorCode::unknown_name:
      return 404;
    case ErrorCode::diverged:
      return 409;
    case ErrorCode::busy:
      return 503;
    case ErrorCode::internal:
    case ErrorCode::device:
      return 500;
    default:
      return 400;
  }
}

}  // namespace

HttpResponse HttpResponse::from(const Error& error) {
  HttpResponse response{.status = status_of(error.code()),
                        .body = std::string(error.what()) + "\n"};
  if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (response.status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

std::shared_ptr<void> answer(Daemon& daemon, const HttpRequest& request, const Respond& respond) {
  const auto [path, query_text] = split(request.target, '?');
  HttpResponse response;
  try {
    if (path != "/healthz") check_route(daemon, request);
    if (request.method != "GET" && request.method != "HEAD") {
      response = {
          .status = 405, .body = "only GET and HEAD\n", .headers = {{"Allow", "GET, HEAD"}}};
    } else if (path == "/healthz") {
      response = health(daemon);
    } else if (path == "/metrics" || path == "/snapshot.png" || path == "/snapshot.jpg") {
      Query query = parse_query(query_text);
      const Grant grant = authorize(daemon, request, query);
      if (path != "/metrics") {
        return take_snapshot(daemon, grant, query, path.ends_with(".png"), respond);
      }
      response = {.content_type = "text/plain; version=0.0.4; charset=utf-8",
                  .body = metrics_text(daemon, grant)};
    } else {
      response = file_at(path, request);
    }
  } catch (const std::exception&) {
    response = HttpResponse::from(current_error());
  }
  respond(std::move(response));
  return nullptr;
}

void check_upgrade(const Daemon& daemon, const HttpRequest& request) {
  check_route(daemon, request);
  if (split(request.target, '?').first != "/ws") {
    throw Error(ErrorCode::unknown_name, "", "the WebSocket is at /ws");
  }
  // Only browsers send an origin. A tunnel leaves the host as the browser has it, whatever address
  // the daemon listens on.
  if (request.origin.empty()) return;
  const std::string origin = case_folded(request.origin);
  const std::size_t scheme = origin.find("://");
  const std::string authority = scheme == std::string::npos ? "" : origin.substr(scheme + 3);
  if (is_host(authority, case_folded(request.host)) ||
      is_host(authority, case_folded(split(request.forwarded_host, ',').first))) {
    return;
  }
  throw Error(ErrorCode::forbidden, "Origin",
              in_quotes(request.origin) +
                  " is not this daemon's page; a proxy must pass on Host or X-Forwarded-Host");
}

}  // namespace oriel::server::web

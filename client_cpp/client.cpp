#include <algorithm>

#include "client_cpp/arrays.hpp"
#include "client_cpp/client.hpp"
#include "client_cpp/session.hpp"
#include "protocol/handshake.hpp"

namespace oriel::inline client {
namespace {

void close_quietly(Session* session) noexcept {
  try {
    if (session != nullptr) session->close();
  } catch (const std::exception& error) {
    warn(error.what());
  }
}

}  // namespace

Client connect(const ConnectOptions& options) { return Client(Session::connect(options)); }

Client local(const LocalOptions& options) {
  Client client(Session::local(options));
  // The device starts while the caller builds its scene, unless there is a choice to refuse.
  if (options.device != "auto") client.status();
  return client;
}

Client& Client::operator=(Client&& other) noexcept {
  if (this != &other) close_quietly(std::exchange(session_, std::move(other.session_)).get());
  return *this;
}

Client::~Client() { close_quietly(session_.get()); }

void Client::close() const { session_->close(); }

void Client::delete_scene() const {
  session_->check_can_edit();
  session_->ask<Done>(DeleteScene{}, "delete_scene");
  close();
}

std::uint64_t Client::commit(const CommitOptions& options) const {
  return session_->commit(options);
}

void Client::flush() const { session_->flush(); }

std::map<std::uint32_t, NamedInstance> Client::names(const ArrayView& ids) const {
  // An image holds long runs of one id, so little is left to sort.
  const Array<std::uint32_t> all = read_ids(ids, {"ids"});
  std::vector<std::uint32_t> distinct;
  std::ranges::unique_copy(all, std::back_inserter(distinct));
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());

  const auto answer = session_->ask<Names>(QueryNames{distinct}, "names");
  if (answer.nodes.size() != distinct.size() || answer.indices.size() != distinct.size()) {
    throw Error(ErrorCode::malformed, "", "the daemon did not name each id");
  }
  std::map<std::uint32_t, NamedInstance> named;
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    if (!answer.nodes[i].empty()) named[distinct[i]] = {answer.nodes[i], answer.indices[i]};
  }
  return named;
}

Status Client::status() const { return session_->ask<Status>(QueryStatus{}, "status"); }

Statistics Client::statistics() const { return session_->statistics(); }

// A forked child may ask, to connect by itself.
std::string Client::address() const { return to_string(session_->address()); }

std::string Client::view_address() const {
  Address address = session_->address();
  const Welcome welcome = session_->link().welcome();
  if (welcome.role == Role::edit) address.token = welcome.view_token;
  return to_string(address);
}

std::string Client::url() const { return viewer_url(session_->address()); }

std::string Client::view_url() const { return viewer_url(parse_address(view_address())); }

Invitation Client::invite(bool edit) const {
  const Welcome welcome = session_->link().welcome();
  if (edit && welcome.role != Role::edit) {
    throw Error(ErrorCode::forbidden, "", "the view token cannot make a token that edits");
  }
  Address address = session_->address();
  const std::string own = edit ? address.token : welcome.view_token;
  // The guest is likely to be on another machine.
  const bool on_loopback = address.host == Address().host || address.host == "::1";
  if (on_loopback && !welcome.public_address.empty()) {
    address = parse_address(welcome.public_address);
    address.scene = session_->address().scene;
  }
  address.token = scene_of_token(own).empty() ? scene_token(own, address.scene) : own;
  return {address.token, to_string(address), viewer_url(address)};
}

// A private daemon welcomes its client before it knows these.
std::string Client::device() const { return status().device; }

bool Client::software() const { return status().software; }

}  // namespace oriel::inline client

#include "server/web/page_outlet.hpp"

#include <cstring>

#include "protocol/json_writer.hpp"
#include "server/web/limits.hpp"

namespace oriel::server::web {

Failure current_failure() {
  try {
    throw;
  } catch (const JsonError& error) {
    return {error.code, "", error.what()};
  } catch (const std::exception&) {
    return Failure::from(current_error());
  }
}

void PageOutlet::result(std::uint64_t request, Json keys) {
  if (request == 0) return;
  add_members(keys, {{"type", "result"}, {"request", request}});
  text(keys);
}

void PageOutlet::error(std::uint64_t request, const Failure& failure) {
  Json message = json_object({{"type", "error"},
                              {"request", request},
                              {"code", to_string(failure.code)},
                              {"path", failure.path},
                              {"reason", failure.reason}});
  if (failure.view != 0) add_members(message, {{"view", failure.view}});
  text(message);
}

void PageOutlet::text(const Json& message) { send_text(bytes_of(to_string(message)), replies_); }

void PageOutlet::send_text(Bytes text, Budget& budget) {
  Budget::Charge charge = budget.charge(text.size() + kReplyOverheadBytes);
  socket_.send({.head = std::move(text), .charge = std::move(charge)});
}

void PageOutlet::binary(const Json& header, Bytes payload, Budget::Charge pixels) {
  const std::string text = to_string(header);
  const auto size = static_cast<std::uint32_t>(text.size());
  std::vector<std::byte> head(sizeof size + size);
  std::memcpy(head.data(), &size, sizeof size);
  std::memcpy(head.data() + sizeof size, text.data(), size);
  // Frames count as unread answers too, or a page could acknowledge them without reading them.
  auto charges = std::make_shared<std::array<Budget::Charge, 2>>(
      std::array{std::move(pixels), replies_.charge(size + payload.size() + kReplyOverheadBytes)});
  socket_.send({Bytes(std::move(head)), std::move(payload), true, std::move(charges)});
}

void PageOutlet::set_plots(bool enabled) {
  plots_ = enabled ? std::optional(PlotFeed()) : std::nullopt;
  wake();
}

void PageOutlet::wake() {
  if (!std::exchange(woken_, true)) socket_.set_timer(next_events_);
}

bool PageOutlet::wants_events() {
  if (!woken_ || !events_.admits(0)) return false;
  const Clock::time_point now = Clock::now();
  if (now < next_events_) {
    socket_.set_timer(next_events_);
    return false;
  }
  woken_ = false;
  // On a grid, so that all pages ask together and the room works the events out once.
  next_events_ = Clock::time_point((now.time_since_epoch() / kEventInterval + 1) * kEventInterval);
  return true;
}

void PageOutlet::send_events(const Events& events, const std::map<std::string, Console>& consoles) {
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (!told_[i].same_as(events[i])) send_text(told_[i] = events[i], events_);
  }
  if (const std::optional<Json> samples = plots_ ? plots_->next(consoles) : std::nullopt) {
    send_text(bytes_of(to_string(*samples)), events_);
    wake();  // there may be more
  }
}

}  // namespace oriel::server::web

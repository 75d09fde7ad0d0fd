#pragma once

#include <map>

#include "server/background.hpp"
#include "server/client.hpp"
#include "server/web/page_outlet.hpp"

namespace oriel::server::web {

/// A page's picks and screenshots, which are captures of its client. For the network thread only.
class Stills {
 public:
  Stills(Daemon& daemon, Client& client, PageOutlet& page)
      : client_(client), page_(page), background_(daemon) {}

  // Each throws `busy` if too many wait. `report` has a hit passed on to the producers.
  void pick(std::uint64_t request, Picture picture, bool report);
  void screenshot(std::uint64_t request, Picture picture);

  /// Takes the client's answer to one of the captures.
  void finish(Message answer, Budget::Charge pixels);

 private:
  struct Still {
    std::uint64_t request = 0;
    /// For a pick: what is being drawn, since bodies move on meanwhile.
    VersionPtr version;
    bool report = false;
    Budget::Charge pixels;
  };

  void start(Still still, Picture picture);
  void answer_pick(const Still& still, const CameraFrame& frame);
  void answer_screenshot(std::uint64_t number, const CameraFrame& frame);

  Client& client_;
  PageOutlet& page_;
  /// By the number of the capture. A page may use a request's number twice.
  std::map<std::uint64_t, Still> waiting_;
  std::uint64_t last_number_ = 0;
  Background background_;
};

}  // namespace oriel::server::web

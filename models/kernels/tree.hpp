#pragma once

#include <span>
#include <vector>

#include "framework/model.hpp"

namespace pare {

/// A binary tree over numbered columns. Node 0 is its root.
struct Tree {
  struct Node {
    double threshold = 0;
    int column = -1;  ///< -1 in a leaf
    int next = 0;     ///< the left child, which the right one follows; in a leaf, where its outputs start

    bool leaf() const { return column < 0; }
    int child(double value) const { return next + (value > threshold ? 1 : 0); }
  };

  static State save(const std::vector<Tree>& trees);
  static std::vector<Tree> restore(const State& state);

  /// Takes each traveller from its `node` to a leaf, and there calls arrive(traveller, outputs).
  /// value(traveller, column) gives its cells. They take turns, so that none waits for another's memory.
  template <class Traveller, class Value, class Arrive>
  void descend(std::vector<Traveller>& travellers, const Value& value, const Arrive& arrive) const {
    while (!travellers.empty()) {
      for (std::size_t i = travellers.size(); i-- > 0;) {
        Traveller& traveller = travellers[i];
        if (const Node& node = nodes[traveller.node]; node.leaf()) {
          arrive(traveller, &outputs[node.next]);
          traveller = travellers.back();
          travellers.pop_back();
        } else {
          traveller.node = node.child(value(traveller, node.column));
          __builtin_prefetch(&nodes[traveller.node]);
        }
      }
    }
  }

  std::vector<Node> nodes;
  std::vector<double> outputs;
};

}  // namespace pare

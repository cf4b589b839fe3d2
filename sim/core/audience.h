// The observers of one core, in the order of their ranks.
#pragma once

#include "core/observer.h"

namespace opsim {

class Audience {
public:
    void Add(std::unique_ptr<CoreObserver> observer)
    {
        for (const Unit unit : kUnits) {
            if (observer->Watches(unit)) {
                byUnit_[static_cast<int>(unit)].push_back(observer.get());
            }
        }
        if (observer->WatchesFlags()) {
            flagWatchers_.push_back(observer.get());
        }
        all_.push_back(std::move(observer));
    }
    void Dismiss()
    {
        for (auto& watchers : byUnit_) {
            watchers.clear();
        }
        flagWatchers_.clear();
        all_.clear();
    }

    void Show(const Instruction& instruction, const Footprint& footprint) const
    {
        for (CoreObserver* observer : byUnit_[static_cast<int>(instruction.operation->unit)]) {
            observer->OnInstruction(instruction, footprint);
        }
    }
    void Show(const SyncEvent& event) const
    {
        if (event.IsFlag()) {
            return ShowFlag(event);
        }
        for (const auto& observer : all_) {
            observer->OnSync(event);
        }
    }
    void ShowFlag(const SyncEvent& flag) const
    {
        for (CoreObserver* observer : flagWatchers_) {
            observer->OnSync(flag);
        }
    }

    auto begin() const { return all_.begin(); }
    auto end() const { return all_.end(); }

private:
    std::vector<std::unique_ptr<CoreObserver>> all_;
    std::vector<CoreObserver*> byUnit_[std::size(kUnits)];
    std::vector<CoreObserver*> flagWatchers_;
};

}  // namespace opsim

"""What a real screen shows beside its controls. Perception offers it all, and none of it leads anywhere."""

import random
from typing import Any

# Split at " | ". {} is one of the app's own words.
TEXTS = {
    "headings": "Name | Status | Date | Type | Created | Last modified | Owner | Total | Details | ID | Size | Who? | When"
    " | Amount | Count | Updated | From | To | Value | Description | Summary | Recent activity | Overview | At a glance",
    "values": "0 | 12 | 3.50 | 1,204 | 42% | 10:45 | 2024-03-18 | 18 Mar | Jan | Feb | Sep | Oct | Mon | Wed | Fri | Yes | No"
    " | None | Never | n/a | 5 minutes ago | yesterday | (3) | 1 of 4 | x | I | • | - | 2 items | v2.4.1 | 0 selected",
    "pieces": "each | of | and | per page | more than | ago | by | much | left | it. | here. | so far | in total | whom"
    " | below. | for this | (optional) | and more | to | days | will be shown. | or later",
    "sentences": "No results | Nothing to show yet. | Welcome back! | Signed in as admin | All rights reserved."
    " | Powered by free software | Version 3.2 | This cannot be changed later. | Leave empty to use the default."
    " | You can change this at any time in the settings. | Configure how things look and behave. | Required"
    " | Learn more about what is new in this version. | Shown to other people. | Your changes were saved.",
    "offers": "Open the tour | Open the designer | Open in browser | Learn more | Get started | Read the guide | Try it now"
    " | See what is new | Visit our website | Documentation | Licences | Send feedback | Watch the video | Go premium",
    "mentions": "There is no {} yet. | Each {} appears here once it is added. | Showing 1 to 3 of 3 {} entries | 4 {} records"
    " | The name is how this {} appears elsewhere. | Choose a {} to see more about it. | Kim changed a {} 2 hours ago"
    " | Manage every {} of your account from one place. | Home > {} > Details",
}
ROLES = ["text"] * 6 + ["button", "row", "row", "tab"]


def labels(chance: random.Random, nouns: list[str]) -> list[dict[str, Any]]:
    """Some screens have none, and some little else."""
    texts = (
        chance.choice(chance.choice(list(TEXTS.values())).split(" | ")) for _ in range(chance.choice((0, 0, 2, 5)))
    )
    return [
        {"text": text.format(chance.choice(nouns)), "detail": "", "role": chance.choice(ROLES), "is_icon": False}
        for text in texts
    ]

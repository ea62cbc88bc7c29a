"""Invented names for a service, its genres and its titles."""

from itertools import product

import numpy as np

# A title is a first word and a second word of its genre, so that students can see the genre in it.
GENRES = {
    "Space": (
        "Orbital Lunar Stellar Distant Ionic Weightless Solar Martian Cosmic Outer Frozen Binary",
        "Drift Relay Colony Signal Convoy Station Comet Beacon Airlock Nebula Launch Voyage",
    ),
    "Romance": (
        "Tender Second Summer Secret Moonlit Borrowed Sweet Unsent Shy Parisian Slow Devoted",
        "Letters Waltz Promise Hearts Wedding Roses Kisses Vows Serenade Courtship Bouquet Duet",
    ),
    "Horror": (
        "Hollow Rotten Pale Cursed Buried Creeping Sleepless Withered Howling Black Unholy Grim",
        "Cellar Dolls Crypt Whispers Attic Seance Bones Lullaby Asylum Ritual Scarecrow Manor",
    ),
    "Comedy": (
        "Awkward Accidental Wobbly Clueless Soggy Bungled Spare Goofy Loud Wrong Tipsy Fake",
        "Uncles Picnic Interns Llamas Reunion Lodgers Karaoke Dentists Caravan Pranks Socks Nanny",
    ),
    "Crime": (
        "Crooked Stolen Cold Forged Silent Dirty Unmarked Perfect Missing Guilty Inside Loaded",
        "Alibi Ledger Witness Heist Verdict Precinct Ransom Informant Getaway Motive Vault Badge",
    ),
    "Fantasy": (
        "Enchanted Elven Silver Ancient Runic Fabled Emerald Winged Charmed Arcane Gilded Faerie",
        "Crown Dragon Grimoire Amulet Griffin Throne Wizard Chalice Quest Oracle Citadel Goblins",
    ),
    "Nature": (
        "Wild Arctic Tidal Living Untamed Alpine Desert Hidden Tropical Coastal Nesting Deep",
        "Reef Herds Canopy Otters Wetlands Tundra Whales Savanna Swarms Rivers Falcons Meadows",
    ),
    "Western": (
        "Dusty Lawless Lonesome Rusty Sunburnt Wanted Branded Rawhide Dry Outlaw Copper Frontier",
        "Saddle Canyon Sheriff Spurs Gulch Stampede Saloon Posse Wagons Ranch Mesa Showdown",
    ),
    "Sport": (
        "Final Extra Unbeaten Rookie Home Golden Sudden Flying Amateur Record Winning Fastest",
        "Lap Innings Whistle Season Rally Sprint Champions Penalty Podium Coach Derby Marathon",
    ),
    "Cooking": (
        "Salted Smoky Crispy Rising Spiced Buttered Simmering Sticky Toasted Zesty Pickled Fresh",
        "Kitchen Noodles Feast Bakery Skillet Dumplings Supper Pantry Ovens Bistro Recipes Pies",
    ),
}
SERVICE = (
    "Amber Birch Cobalt Coral Dusk Ember Fable Fern Flint Glimmer Harbor Indigo Juniper Kestrel "
    "Lantern Maple Marble Nimbus Olive Pebble Quartz Quill Saffron Sorrel Thistle Topaz Umber "
    "Velvet Willow Wren",
    "beam box cast dial frame gate glow light loop pix reel scope screen stage tide vault view "
    "vision wave wire",
    "Go Max Now One Play Plus Live Club Home Select",
)


def service_name(rng: np.random.RandomState) -> str:
    stem, ending, tier = (rng.choice(words.split()) for words in SERVICE)
    return f"{stem}{ending} {tier}"


def genre_names(rng: np.random.RandomState, n_genres: int) -> list[str]:
    return [str(name) for name in rng.permutation(list(GENRES))[:n_genres]]


def title_names(rng: np.random.RandomState, genres: list[str]) -> list[str]:
    """A distinct title for each entry of `genres`."""
    supply = {}
    for genre in dict.fromkeys(genres):
        first, second = (rng.permutation(words.split()) for words in GENRES[genre])
        # Walking the diagonals uses every word once before any is used twice.
        supply[genre] = iter(
            [
                f"{first[i]} {second[(i + shift) % len(second)]}{sequel}"
                for sequel, shift, i in product(
                    ("", " II", " III"), range(len(second)), range(len(first))
                )
            ]
        )
    return [next(supply[genre]) for genre in genres]

"""The reviewer's pack: a report, a checklist and Croissant metadata, all from the other files."""

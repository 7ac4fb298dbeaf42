"""The table of stored indexes, which lies beside the log and is spelt alike in both databases."""

INDEX = "wardiary_index"

CREATE_INDEX = f"""CREATE TABLE IF NOT EXISTS {INDEX} (
    campaign text NOT NULL,
    series text NOT NULL,
    page integer NOT NULL,
    entry integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (campaign, series, page)
)"""

# It is followed by what to do if the row is there.
INSERT_PAGE = f"INSERT INTO {INDEX} VALUES (?, ?, ?, ?, ?) ON CONFLICT (campaign, series, page) DO"

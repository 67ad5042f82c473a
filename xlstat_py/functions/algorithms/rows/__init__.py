"""Array expressions on columns, such as (B:B=x)*D:D, calculated only for the rows that matter to a function."""

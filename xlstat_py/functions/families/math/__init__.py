"""Math and trigonometry."""

"""The one Scrapy spider, and the child process that it runs in."""

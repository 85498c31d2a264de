// Package cloud lets the rest of Foxing read and write s3:// and gs:// URLs wherever it takes a
// path of data. Call [Enable] once. Credentials and endpoints come from where the providers' own
// tools find them, and nothing is looked up until the first URL is used.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"cloud.google.com/go/storage"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob/gcsblob"
	"gocloud.dev/blob/s3blob"
	"gocloud.dev/gcp"

	"foxing/internal/files"
)

// Enable makes URLs of buckets work until ctx is done. Notices, which may be nil, is told when a
// server has to be waited for.
//
// A bucket that fails for good ends the run that needed it with an error. An input that could not
// be fetched is never set aside, or taken for absent.
func Enable(ctx context.Context, notices io.Writer) {
	files.UseBuckets(func(root string) (files.Client, error) {
		b := &bucket{ctx: ctx, root: root, notices: notices}
		if name, ok := strings.CutPrefix(root, "s3://"); ok {
			return b, b.openS3(name)
		}
		return b, b.openGCS(strings.TrimPrefix(root, "gs://"))
	})
}

// quickAttempts is how often a client repeats a request by itself, such as one part of an upload,
// before the whole operation is begun again.
const quickAttempts = 3

func tune(transport *http.Transport) {
	transport.MaxIdleConnsPerHost = 64            // every worker keeps its connection
	transport.ResponseHeaderTimeout = time.Minute // a server that hangs is as good as down
}

func (b *bucket) openS3(name string) error {
	settings, err := config.LoadDefaultConfig(b.ctx,
		config.WithDefaultRegion("us-east-1"), // what stores without regions expect
		config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(tune)),
		config.WithRetryer(func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.MaxAttempts, o.MaxBackoff, o.RateLimiter = quickAttempts, longestPause/4, ratelimit.None
			})
		}))
	if err != nil { // which may quote a file of credentials
		return errors.New("the AWS settings cannot be used: check AWS_PROFILE, the other AWS_ variables and the files in ~/.aws")
	}
	b.advice = "check the AWS credentials, and that they may list, read and write this bucket"
	if _, err := settings.Credentials.Retrieve(b.ctx); err != nil {
		settings.Credentials = aws.AnonymousCredentials{} // enough for a public bucket
		b.advice = "no AWS credentials were found: set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
	}
	client := s3.NewFromConfig(settings, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil // a site's own server seldom has a host name for each bucket
	})
	b.blobs, err = s3blob.OpenBucket(b.ctx, client, name, &s3blob.Options{RequestChecksumCalculation: settings.RequestChecksumCalculation})
	return err
}

// openGCS does not use gocloud's opener of URLs, which prints its warnings into our stream on stdout.
func (b *bucket) openGCS(name string) (err error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	tune(transport)
	client := gcp.NewAnonymousHTTPClient(transport)
	b.advice = "no Google credentials were found: set GOOGLE_APPLICATION_CREDENTIALS, or run gcloud auth application-default login"
	if os.Getenv("STORAGE_EMULATOR_HOST") == "" {
		if credentials, err := gcp.DefaultCredentials(b.ctx); err == nil {
			b.advice = "check the Google credentials, and that they may list, read and write this bucket"
			if client, err = gcp.NewHTTPClient(transport, credentials.TokenSource); err != nil {
				return err
			}
		}
	}
	if b.blobs, err = gcsblob.OpenBucket(b.ctx, client, name, nil); err != nil {
		return fmt.Errorf("setting up Google's client: %w", err)
	}
	var google *storage.Client
	if b.blobs.As(&google) { // which would otherwise try for ever
		google.SetRetry(storage.WithMaxAttempts(quickAttempts))
	}
	return nil
}
